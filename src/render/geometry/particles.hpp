#pragma once

#include "render/geometry/treatments.hpp"

namespace tintype {

// Simulates the particles up to the context's time, and gives their sprites.
Treatment particles_from(const Part& part, const Particles& particles, const ViewContext& context, Workshop& workshop);

}  // namespace tintype
