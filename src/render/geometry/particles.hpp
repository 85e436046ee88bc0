#pragma once

#include "render/geometry/variants.hpp"

namespace tintype {

// Simulates the particles up to the context's time, and gives their sprites.
GeometryVariant particles_from(const MeshInstance& instance, const Particles& particles, const ViewGlobals& globals,
                               RenderContext& gpu);

}  // namespace tintype
