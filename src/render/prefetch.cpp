#include "render/prefetch.hpp"

#include "render/materials/maps.hpp"

#include <set>

namespace tintype {
namespace {

void for_each_texture(const Pose& pose, const std::function<void(const Texture&, MapKind)>& visit) {
    const Scene& scene = *pose.scene;
    if (scene.background.as<EnvironmentBackground>() != nullptr && scene.environment &&
        !scene.environment->file.empty())
        visit({sky_texture(*scene.environment)}, MapKind::color);

    std::set<const Material*> seen;
    for (const Part& part : pose.parts) {
        if (!seen.insert(part.material.get()).second || part.material->as<GlslMaterial>() != nullptr) continue;
        for (const MapSlot& slot : map_slots(*part.material))
            if (slot.texture) visit(*slot.texture, slot.kind);
    }
}

}  // namespace

void prefetch_images(const Pose& pose, Workshop& workshop) {
    if (!pose.parts.empty()) workshop.stores.environments.prefetch(workshop, pose.scene->environment);
    for_each_texture(pose, [&](const Texture& texture, MapKind kind) {
        if (const auto* image = std::get_if<ImageTexture>(&texture.type))
            workshop.stores.textures.prefetch(workshop, *image, texel_options(*image, kind, workshop.image.encoding));
    });
}

void check_images(const Pose& pose, Workshop& workshop) {
    if (pose.scene->environment) workshop.stores.environments.check(workshop, *pose.scene->environment);
    for_each_texture(pose, [&](const Texture& texture, MapKind kind) {
        if (const auto* image = std::get_if<ImageTexture>(&texture.type))
            workshop.stores.textures.check(workshop, *image, texel_options(*image, kind, workshop.image.encoding));
        // Only compute shaders make such textures, and a scene that has them is rehearsed.
        const auto* reference = std::get_if<TextureReference>(&texture.type);
        if (reference != nullptr && pose.scene->compute.empty()) named_texture(reference->name, {}, texture.place);
    });
}

}  // namespace tintype
