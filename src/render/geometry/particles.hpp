#pragma once

#include "render/geometry/variants.hpp"

namespace tintype {

// Simulates the particles up to the scene's time, and returns their sprites.
GeometryVariant particles_from(const MeshInstance& instance, const Particles& particles, const ViewGlobals& globals,
                               RenderContext& gpu);

}  // namespace tintype
