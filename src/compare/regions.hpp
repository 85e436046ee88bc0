#pragma once

#include "compare/evidence.hpp"

namespace tintype::comparing {

// Turns judged evidence into the tripped rules, the regions and the mask of failing pixels. Pixels that fail
// outright are put down to `outright_rule`.
void write_verdict(Evidence evidence, Rule outright_rule, Comparison& comparison);

}  // namespace tintype::comparing
