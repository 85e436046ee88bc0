#include "render/prefetch.hpp"

#include "render/textures/maps.hpp"

#include <set>

namespace tintype {
namespace {

void for_each_texture(const SceneSnapshot& snapshot, const std::function<void(const Texture&, MapKind)>& visit) {
    const Scene& scene = *snapshot.scene;
    if (scene.background.as<EnvironmentBackground>() != nullptr && scene.environment &&
        !scene.environment->file.empty())
        visit({sky_texture(*scene.environment)}, MapKind::color);

    std::set<const Material*> seen;
    for (const MeshInstance& instance : snapshot.instances) {
        if (!seen.insert(instance.material.get()).second || instance.material->as<GlslMaterial>() != nullptr) continue;
        for (const MapSlot& slot : map_slots(*instance.material))
            if (slot.texture) visit(*slot.texture, slot.kind);
    }
}

}  // namespace

void prefetch_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments) {
    if (!snapshot.instances.empty()) environments.prefetch(snapshot.scene->environment);
    for_each_texture(snapshot, [&](const Texture& texture, MapKind kind) {
        if (const auto* image = std::get_if<ImageTexture>(&texture.type))
            textures.prefetch(*image, texel_options(*image, kind, textures.encoding));
    });
}

void check_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments) {
    if (snapshot.scene->environment) environments.check(*snapshot.scene->environment);
    for_each_texture(snapshot, [&](const Texture& texture, MapKind kind) {
        if (const auto* image = std::get_if<ImageTexture>(&texture.type))
            textures.check(*image, texel_options(*image, kind, textures.encoding));
        // Only passes make such textures. If the scene has any, the dry run checks the name.
        const auto* reference = std::get_if<TextureReference>(&texture.type);
        if (reference != nullptr && !snapshot.scene->has_pipeline())
            PassOutputs().texture(reference->name, texture.location);
    });
}

}  // namespace tintype
