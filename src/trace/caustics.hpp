#pragma once

#include "trace/lighting.hpp"
#include "trace/photon_map.hpp"

namespace tintype::trace {

// Follows about `count` photons from the lights through solid glass and off mirrors. Paths from the camera would rarely
// find a small light that way, and never one without a size.
PhotonMap trace_caustics(const Scene& scene, const Lighting& lighting, int count, std::uint32_t seed);

}  // namespace tintype::trace
