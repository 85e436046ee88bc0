#pragma once

#include "base/fields.hpp"

namespace tintype {

// "a number from 0 to 1": what a slot accepts, for messages. With `links`, as Markdown for the reference page.
std::string expected_value_text(const Slot& slot, bool links = false);

// " from 0 to 1", or "".
std::string range_text(Range range);

}  // namespace tintype
