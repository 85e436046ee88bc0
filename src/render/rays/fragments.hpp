#pragma once

#include "render/passes/transparency.hpp"
#include "trace/film.hpp"

namespace tintype {

// One sample of a view whose light is traced, in main memory. Rows run from the bottom.
struct DrawnSample {
    ImageF color;                                  // What OpenGL has shaded itself.
    std::array<Raster<glm::uvec4>, 4> surfaces{};  // The opaque ones.
    TracedLayers translucent{};

    PackedSurface surface_at(glm::ivec2 pixel) const;
};

// Sets the values that it holds.
void unpack_surface(const PackedSurface& packed, std::uint32_t traits, trace::Surface& surface);

// The arguments must outlive the result.
trace::FragmentSource fragments_of(const DrawnSample& drawn, const View& view, const RenderScene& render_scene,
                                   const trace::Scene& scene);

}  // namespace tintype
