#pragma once

#include "render/core/render_scene.hpp"

namespace tintype {

// The region in which shadows must be right.
struct ShadowScope {
    ViewSettings camera{};
    bool is_everywhere = false;  // They are also needed outside the camera's frustum, as with stereo or an aperture.
    bool looks_around = false;   // They are even needed far outside it, as with mirrors and panoramas.
};

using Polygon = std::vector<glm::dvec3>;

// Fits shadow maps tightly to the region where a shadow can both fall and be seen.
class ShadowMapFitter {
public:
    ShadowMapFitter(const RenderScene& render_scene, const ShadowScope& scope, Drawables casters);

    const Drawables& casters() const { return casters_; }

    // The nearest and farthest distance from the camera at which a shadow may be seen.
    glm::dvec2 seen_distances() const;

    // Crops `frame` to a view for a map of `side` texels, for receivers up to `reach` metres from the camera. Returns
    // nothing if no shadow falls there. An orthographic frame counts as unbounded.
    std::optional<ViewSettings> fit(Viewpoint frame, int side, std::optional<double> reach = {}) const;

private:
    std::vector<Polygon> seen_within(std::optional<double> reach) const;

    ShadowScope scope_;
    Drawables casters_;
    std::vector<Bounds> receiver_boxes_;
    std::vector<Bounds> caster_boxes_;
    std::vector<Bounds> involved_boxes_;
};

// The largest convex drawable that is seen from outside, or null. It cannot shadow itself, so maps need only cover the
// other drawables, and a huge floor does not waste their resolution.
const Drawable* floor_of(const RenderScene& render_scene);
Drawables involved_in_shadows(const RenderScene& render_scene);

void draw_shadow_map(RenderContext& gpu, const View& view, const Drawables& casters, const gl::Target& target,
                     glm::vec2 offset = {});

}  // namespace tintype
