#pragma once

#include "compare/compare.hpp"

namespace tintype {

// The expected image faded to grey, with failing pixels red and boxed, tolerated differences pale blue and ignored
// areas hatched. When the sizes differ, it covers both images. `comparison` must come from the same arguments.
Image8 difference_image(const AnyImage& expected, const AnyImage& actual, const Comparison& comparison,
                        const CompareOptions& options = {});

}  // namespace tintype
