#include "scene/color_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tintype {

std::optional<glm::vec4> parse_hex_color(std::string_view text) {
    constexpr std::size_t hex16_size = 17;
    if (!text.starts_with('#') ||
        (text.size() != 4 && text.size() != 7 && text.size() != 9 && text.size() != hex16_size))
        return std::nullopt;
    const std::size_t digits = text.size() == 4 ? 1 : text.size() == hex16_size ? 4 : 2;
    glm::vec4 color(1);
    for (int channel = 0; 1 + channel * digits < text.size(); ++channel) {
        const char* first = text.data() + 1 + channel * digits;
        unsigned value = 0;
        if (std::from_chars(first, first + digits, value, 16).ptr != first + digits) return std::nullopt;
        color[channel] = float(value) / float((1U << 4 * digits) - 1);
    }
    return color;
}

glm::vec4 decode_color(glm::vec4 encoded, Encoding encoding) {
    if (encoding == Encoding::none) return encoded;
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), encoded.a};
}

std::string to_hex_color16(glm::vec4 linear, Encoding encoding) {
    std::string text = "#";
    for (int channel = 0; channel < 4; ++channel) {
        const float value =
            channel < 3 && encoding == Encoding::srgb ? linear_to_srgb(linear[channel]) : linear[channel];
        text += fmt::format("{:04x}", std::lround(std::clamp(value, 0.0F, 1.0F) * 65535));
    }
    return text;
}

}  // namespace tintype
