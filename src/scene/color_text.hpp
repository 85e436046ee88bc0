#pragma once

#include "base/srgb.hpp"

#include <glm/vec4.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace tintype {

// "#rgb", "#rrggbb" or "#rrggbbaa" as values from 0 to 1, undecoded.
std::optional<glm::vec4> parse_hex_color(std::string_view text);

glm::vec4 decode_color(glm::vec4 encoded, Encoding encoding);

// With four digits for each channel and alpha, which parse_hex_color() takes too.
std::string to_hex_color16(glm::vec4 linear, Encoding encoding);

}  // namespace tintype
