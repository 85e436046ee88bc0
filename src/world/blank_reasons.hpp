#pragma once

#include "world/world.hpp"

namespace tintype {

// A warning that says why nothing is visible, if that is so. The flags tell what the drawn image showed: any surface at
// all, and any that is not black.
std::optional<Diagnostic> blank_reason(const World& world, bool shows_a_surface, bool shows_light);

}  // namespace tintype
