#pragma once

#include "base/fields.hpp"

namespace tintype {

// Describes what a slot accepts, such as "a number from 0 to 1", for messages. With `links`, the text is Markdown for
// the reference page.
std::string expected_value_text(const Slot& slot, bool links = false);

}  // namespace tintype
