#pragma once

#include "render/core/render_scene.hpp"

namespace tintype {

// Where shadows are wanted.
struct ShadowScope {
    ViewSettings camera{};
    bool is_everywhere = false;  // Not only in the camera's own view: there are mirrors, or the eye moves.
    bool looks_around = false;   // Also far from that view, as in mirrors and panoramas.
};

using Polygon = std::vector<glm::dvec3>;

// Fits shadow maps to the places where a shadow can both fall and be seen.
class ShadowMapFitter {
public:
    ShadowMapFitter(const RenderScene& render_scene, const ShadowScope& scope, Drawables casters);

    const Drawables& casters() const { return casters_; }

    // Around the places where a shadow may be seen.
    Bounds seen_bounds() const;

    // The nearest and farthest distance from the camera at which a shadow may be seen.
    glm::dvec2 seen_distances() const;

    // A view within `frame` for a map of `side` texels that serves up to `reach` metres from the camera. Nothing if no
    // shadow falls there. An orthographic frame has no bounds.
    std::optional<ViewSettings> fit(Viewpoint frame, int side, std::optional<double> reach = {}) const;

private:
    std::vector<Polygon> seen_within(std::optional<double> reach) const;

    ShadowScope scope_;
    Drawables casters_;
    std::vector<Bounds> receiver_boxes_;
    std::vector<Bounds> caster_boxes_;
    std::vector<Bounds> involved_boxes_;
};

// The largest convex thing that is seen from outside, or null. It cannot shadow itself, so every shadow has one of the
// others as its caster or its receiver.
const Drawable* floor_of(const RenderScene& render_scene);
Drawables involved_in_shadows(const RenderScene& render_scene);

void draw_shadow_map(RenderContext& gpu, const View& view, const Drawables& casters, const gl::Target& target,
                     glm::vec2 offset = {});

}  // namespace tintype
