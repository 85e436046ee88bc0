#pragma once

#include "render/core/render_scene.hpp"
#include "render/passes/fragment_list.hpp"
#include "render/passes/packed_surface.hpp"

namespace tintype {

// Blends translucent surfaces over what `forward` has drawn, from back to front. Coplanar ones keep the order of the
// scene file. Where sorting whole drawables could be wrong, the fragments of each pixel are sorted.
void draw_blended(RenderContext& gpu, const RenderScene& render_scene, const Drawables& blended, const Pass& forward);

// The translucent surfaces of a pass whose light is traced. Rows run from the bottom.
struct TracedLayers {
    struct Layer {
        std::uint32_t pixel;  // y * width + x
        float shown;          // The share of it that the layers in front leave.
        PackedSurface surface;
    };

    std::vector<Layer> layers{};   // By pixel, and then as they were drawn.
    Raster<float> opaque_shown{};  // Empty if there are none.
};

// As draw_blended(), for built-in materials in such a pass.
TracedLayers draw_traced_layers(RenderContext& gpu, const Drawables& blended, const Pass& forward);

// The box around a drawable, with x and y projected onto the image plane, and z as the distance along the view axis.
Bounds screen_bounds(const Drawable& drawable, const View& view);

// Sorts by the centres of their boxes. Ties keep their order.
Drawables back_to_front(const Drawables& drawables, const View& view);

}  // namespace tintype
