#include "render/prefetch.hpp"

#include "render/textures/maps.hpp"
#include "render/user_shaders/user_textures.hpp"
#include "scene/user_code.hpp"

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

// Test cards and patterns have no file, so a few words of a scene could ask for any amount of memory. The loader counts
// each as it is made, and this refuses too many before the first.
void check_generated_textures(const SceneSnapshot& snapshot, const TextureLoader& textures) {
    std::set<std::tuple<int, int, int, MapKind>> cards;
    std::int64_t pixels = 0;
    const auto add_card = [&](const Texture& texture, MapKind kind) {
        const auto* card = std::get_if<TestCard>(&texture.type);
        if (card != nullptr && cards.emplace(card->number, card->size.x, card->size.y, kind).second)
            textures.expect_pixels(pixels += std::int64_t{card->size.x} * card->size.y, texture.location);
    };
    for_each_texture(snapshot, add_card);
    for_each_object(snapshot.scene->objects, [&](const Object& object) {
        if (object.lightmap) add_card(*object.lightmap, MapKind::light);
    });
    const auto is_pattern = []<class Type>(const Type&) { return std::is_base_of_v<Pattern, Type>; };
    for (const UserCode& code : user_code_of(*snapshot.scene))
        for (const Texture* texture : code.textures) {
            add_card(*texture, MapKind::color);
            if (std::visit(is_pattern, texture->type))
                textures.expect_pixels(pixels += std::int64_t{pattern_side} * pattern_side, texture->location);
        }
}

}  // namespace

void prefetch_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments) {
    if (!snapshot.instances.empty()) environments.prefetch(snapshot.scene->environment);
    const auto for_each_image = [&](auto action) {
        for_each_texture(snapshot, [&](const Texture& texture, MapKind kind) {
            if (const auto* image = std::get_if<ImageTexture>(&texture.type))
                (textures.*action)(*image, texel_options(*image, kind, textures.encoding));
        });
    };
    // All are counted first, since a refusal would have to wait for those that are being decoded.
    for_each_image(&TextureLoader::count);
    check_generated_textures(snapshot, textures);
    for_each_image(&TextureLoader::prefetch);
}

void check_images(const SceneSnapshot& snapshot, TextureLoader& textures, EnvironmentLoader& environments) {
    if (snapshot.scene->environment) environments.check(*snapshot.scene->environment);
    for_each_texture(snapshot, [&](const Texture& texture, MapKind kind) {
        if (const auto* image = std::get_if<ImageTexture>(&texture.type))
            textures.check(*image, texel_options(*image, kind, textures.encoding));
        // Only passes make such textures. If the scene has any, planning them checks the name.
        const auto* reference = std::get_if<TextureReference>(&texture.type);
        if (reference != nullptr && !snapshot.scene->has_pipeline())
            PassOutputs().texture(reference->name, texture.location);
    });
}

}  // namespace tintype
