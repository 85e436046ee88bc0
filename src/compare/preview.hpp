#pragma once

#include "compare/compare.hpp"

namespace tintype {

// Any image in 8 bits, for a report. A pixel that is not finite is magenta.
Image8 preview(const AnyImage& image, Content content = Content::color);

}  // namespace tintype
