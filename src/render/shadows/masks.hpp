#pragma once

#include "render/core/mesh_cache.hpp"
#include "render/core/render_scene.hpp"

// Shadow volumes, planar shadows and blobs are drawn in screen space, into a mask of the share of light that arrives.
namespace tintype {

struct ShadowMask {
    ShadowKind kind;
    glm::dvec4 light;  // Its position, or with w = 0 the direction toward it.
    // Planar shadows and blobs apply only within `thickness` of the ground's plane.
    const Drawable* ground = nullptr;
    glm::dvec4 plane{0};
    double thickness = 0;
};

ShadowMask plan_mask(const RenderScene& render_scene, ShadowKind kind, const glm::dvec4& light);

// One layer for each mask. `opaque` are the surfaces that the view shows.
gl::Texture draw_masks(RenderContext& gpu, MeshCache& meshes, const RenderScene& render_scene,
                       const std::vector<ShadowMask>& masks, const View& view, const Drawables& opaque);

}  // namespace tintype
