#pragma once

#include "render/passes/scene_lighting.hpp"
#include "trace/surface_views.hpp"

// What only shaders can compute, recorded for rays.
namespace tintype {

// The triangles that a drawable's shaders make, by transform feedback, in render space. `budget` is how many the scene
// may still have, and is reduced.
MeshPtr capture_triangles(RenderContext& gpu, const RenderScene& render_scene, const Drawable& drawable,
                          std::int64_t& budget);

// Draws a drawable that fills `bounds`, in render space, from six sides. `lighting` must be traced and have no lights.
trace::SurfaceViews draw_surface_views(RenderContext& gpu, const RenderScene& render_scene,
                                       const SceneLighting& lighting, const Drawable& drawable, const Bounds& bounds,
                                       int side);

}  // namespace tintype
