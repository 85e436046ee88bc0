#pragma once

#include "compare/evidence.hpp"

namespace tintype::comparing {

// Turns the flags of pixels and cells into the list of failed rules, the regions and the mask of failing pixels.
// Pixels with mark::failed are reported under `pixel_rule`.
void write_verdict(Evidence evidence, Rule pixel_rule, Comparison& comparison);

}  // namespace tintype::comparing
