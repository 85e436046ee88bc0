#pragma once

#include "world/world.hpp"

namespace tintype {

// If nothing is visible, a warning that says why. The flags tell whether the drawn image showed any surface at all, and
// any that is not black.
std::optional<Diagnostic> blank_reason(const World& world, bool shows_a_surface, bool shows_light);

}  // namespace tintype
