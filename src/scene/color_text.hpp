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

// Formats "#rrrrggggbbbbaaaa", with 16 bits per channel. parse_hex_color() accepts this form too.
std::string to_hex_color16(glm::vec4 linear, Encoding encoding);

}  // namespace tintype
