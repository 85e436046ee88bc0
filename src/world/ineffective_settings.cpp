#include "world/ineffective_settings.hpp"

#include "base/limits.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

bool looks_like_levels(glm::vec3 color) {
    const float largest = std::max({color.r, color.g, color.b});
    return color == glm::round(color) && largest >= 32 && largest <= 255;
}

bool reads_other_coordinates(const Lit& lit) {
    const auto is_other = [](const OptionalTexture& height) { return height && height->uv_set != 0; };
    return is_other(lit.bump_map) || (lit.parallax && is_other(lit.parallax->height)) ||
           (lit.displacement && is_other(lit.displacement->height));
}

}  // namespace

Diagnostics ineffective_settings(const SceneSnapshot& snapshot) {
    constexpr const char* levels_message =
        "this colour is far brighter than white: numbers are linear, with white at 1";
    constexpr const char* levels_hint = R"(for values up to 255, write "#rrggbb")";
    const Scene& scene = *snapshot.scene;
    Diagnostics warnings;
    const auto warn = [&](const SourceLocation& location, const char* key, const char* message, const char* hint) {
        if (warnings.size() < limits::warnings) warnings.emplace_back(location.warning(message, hint)).pointer += key;
    };

    const Camera& camera = scene.camera;
    if (camera.view_replaces_angles)
        warn(camera.location, "", R"("azimuth" and "elevation" do nothing for a camera with a "view")",
             "remove one of the two");
    if (scene.ground && snapshot.instances.empty())
        warn(scene.location, "/ground", "there is nothing to cast a shadow on the ground", "remove it");
    if (!camera.is_framed() && (camera.azimuth != Camera().azimuth || camera.elevation != Camera().elevation))
        warn(camera.location, "", R"("azimuth" and "elevation" do nothing for a camera that is placed)",
             R"(remove "position", "matrix" or "from_model" to frame the scene, or use "turn")");
    const auto* lens = std::get_if<Perspective>(&camera.type);
    if (camera.is_from_model() && !camera.is_panorama() &&
        (lens == nullptr || lens->intrinsics || lens->fov != Perspective().fov))
        warn(camera.location, "", R"("from_model" brings its own lens, so this one does nothing)",
             "remove one of the two");
    constexpr const char* one_sample_message = "this does nothing at one sample";
    constexpr const char* one_sample_hint = R"(leave out the image's "samples", to get as many as it needs)";
    if (scene.image.samples == 1) {
        if (camera.aperture > 0) warn(camera.location, "/aperture", one_sample_message, one_sample_hint);
        if (camera.shutter > 0) warn(camera.location, "/shutter", one_sample_message, one_sample_hint);
    }
    for (const Light& light : snapshot.lights) {
        if (const auto* ambient = std::get_if<AmbientLight>(&light.type); ambient != nullptr && ambient->size > 0)
            warn(light.location, "/size", R"("size" does nothing for an ambient light)", "remove it");
        if (scene.trace || light.emitter().size == 0 || std::holds_alternative<AreaLight>(light.type)) continue;
        if (!light.states_shadow)
            warn(light.location, "/size", R"("size" needs "shadow", which is not set)", R"(set "shadow" too)");
        if (scene.image.samples == 1 && light.shadow != ShadowKind::none && light.shadow != ShadowKind::baked)
            warn(light.location, "/size", one_sample_message, one_sample_hint);
    }
    if (!scene.background.type && looks_like_levels(scene.background.color))
        warn(scene.location, "/background", levels_message, levels_hint);

    const bool has_shadows =
        scene.trace || (scene.environment && scene.environment->shadows) ||
        std::ranges::any_of(snapshot.lights, [](const Light& light) { return light.shadow != ShadowKind::none; });
    std::set<const void*> seen;
    for (const MeshInstance& instance : snapshot.instances) {
        const Material& material = *instance.material;
        const Object& object = *instance.object;
        if (object.mesh && object.lightmap && material.lit() == nullptr && seen.insert(&object).second)
            warn(object.location, "/lightmap", "this material takes no lightmap", "use pbr, phong or toon");
        // The scene cannot change a model's own materials, so they get no warnings.
        if (instance.material != object.material.value || !seen.insert(&material).second) continue;
        if (material.lit() != nullptr && looks_like_levels(material.color))
            warn(material.location, "/color", levels_message, levels_hint);
        if (material.lit() != nullptr && reads_other_coordinates(*material.lit()))
            warn(material.location, "", "heights always lie on the first texture coordinates", R"(remove "uv_set")");
        if (!material.traits().is_shadow_only) continue;
        if (!has_shadows)
            warn(object.location, "", "nothing casts a shadow for the shadow catcher",
                 R"(give a light "shadow": true, or the environment "shadows": true)");
        if (material.texture || material.color != glm::vec3(1))
            warn(material.location, "", "a shadow catcher shows no colour or texture",
                 R"("opacity" lightens its shadows)");
    }
    return warnings;
}

}  // namespace tintype
