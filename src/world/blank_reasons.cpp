#include "world/blank_reasons.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

struct Reason {
    std::string text;
    std::string hint;
};

std::optional<Reason> out_of_view(const SceneSnapshot& snapshot, const Viewpoint& viewpoint) {
    const auto all_outside = [&](std::span<const glm::dvec4> planes) {
        return std::ranges::all_of(snapshot.instances,
                                   [&](const MeshInstance& instance) { return is_outside(instance.bounds, planes); });
    };
    const auto planes = viewpoint.planes();
    if (!all_outside(planes)) return std::nullopt;

    Viewpoint unclipped = viewpoint;
    unclipped.near = unclipped.far = std::nullopt;
    const auto open_planes = unclipped.planes();
    const glm::dvec3 centre = snapshot.bounds.centre();
    const std::string aim = fmt::format("the objects are around [{:g}, {:g}, {:g}]; aim \"target\" there, or remove "
                                        "\"position\" to frame them",
                                        centre.x, centre.y, centre.z);
    if (all_outside({&open_planes[4], 1})) return Reason{"every object is behind the camera", aim};
    if (all_outside(open_planes)) return Reason{"every object is outside the camera's view", aim};
    const char* plane = all_outside({&planes[5], 1})   ? "far plane"
                        : all_outside({&planes[4], 1}) ? "near plane"
                                                       : "near or far plane";
    return Reason{fmt::format("every object is clipped by the {}", plane),
                  R"(remove "near" and "far", and they fit the scene)"};
}

Reason undrawn(const SceneSnapshot& snapshot, const Viewpoint& viewpoint) {
    const auto all = [&](const auto& holds) { return std::ranges::all_of(snapshot.instances, holds); };
    const auto any = [&](const auto& holds) { return std::ranges::any_of(snapshot.instances, holds); };
    const auto is_tiny = [&](const MeshInstance& instance) {
        const double distance =
            viewpoint.orthographic ? 1 : glm::distance(viewpoint.position(), instance.bounds.centre());
        return instance.bounds.diagonal() <
               2 * distance * (viewpoint.high.y - viewpoint.low.y) / snapshot.scene->image.height;
    };
    if (all([](const MeshInstance& instance) { return instance.material->opacity == 0; }))
        return {"every object is fully transparent", R"(raise "opacity")"};
    if (all(is_tiny)) return {"every object is smaller than a pixel", R"(check "scale" and the camera's "position")"};
    if (const auto& fog = snapshot.scene->fog; fog && !fog->color)
        return {"the fog may hide every object", "thin the fog"};
    if (any([](const MeshInstance& instance) { return !instance.material->double_sided; }))
        return {"the surfaces in view face away from the camera, are transparent or are seen edge on",
                R"(move the camera, or set "double_sided")"};
    return {"the surfaces are transparent, seen edge on, or just outside the view",
            "check the alpha of textures and colours, and the camera"};
}

std::optional<Reason> unlit(const SceneSnapshot& snapshot) {
    const auto could_be_lit = [](const MeshInstance& instance) {
        return instance.material->lit() != nullptr && instance.material->color != glm::vec3(0);
    };
    if (std::ranges::none_of(snapshot.instances, could_be_lit)) return std::nullopt;
    return Reason{"no light reaches the surfaces in view, so they are unlit and black",
                  R"(check the lights' "direction", "position" and "intensity", or remove "lights" to get the studio)"};
}

// A scene without objects may still show an image or the sky, run effects on its background, or check numbers.
bool is_empty(const Scene& scene) {
    const bool has_picture = scene.background.type && scene.background.as<TransparentBackground>() == nullptr;
    return !has_picture && scene.effects.empty() && !scene.image.dither && !scene.has_pipeline() &&
           !scene.test.allow_blank && scene.test.expect.empty();
}

}  // namespace

std::optional<Diagnostic> blank_reason(const World& world, bool shows_a_surface, bool shows_light) {
    const SceneSnapshot& snapshot = world.snapshot();
    std::optional<Reason> reason;
    if (snapshot.instances.empty()) {
        if (!snapshot.scene->objects.empty())
            reason = {"the objects hold no geometry", R"(give an object a "mesh" or a "model")"};
        else if (is_empty(*snapshot.scene))
            reason = {"the scene is empty", R"(add "objects", or "effects" or "passes" with shaders of your own)"};
    } else if (reason = out_of_view(snapshot, world.viewpoint()); !reason && !shows_light) {
        reason = shows_a_surface ? unlit(snapshot) : undrawn(snapshot, world.viewpoint());
    }
    if (!reason) return std::nullopt;
    return serious_warning_at(snapshot.scene->location.file(), "nothing is visible: " + reason->text, reason->hint);
}

}  // namespace tintype
