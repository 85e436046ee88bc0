#include "scene/color_text.hpp"

#include <charconv>

namespace tintype {

std::optional<glm::vec4> parse_hex_color(std::string_view text) {
    if (!text.starts_with('#') || (text.size() != 4 && text.size() != 7 && text.size() != 9)) return std::nullopt;
    const std::size_t digits = text.size() == 4 ? 1 : 2;
    glm::vec4 color(1);
    for (int channel = 0; 1 + channel * digits < text.size(); ++channel) {
        const char* first = text.data() + 1 + channel * digits;
        unsigned value = 0;
        if (std::from_chars(first, first + digits, value, 16).ptr != first + digits) return std::nullopt;
        color[channel] = float(value) / (digits == 1 ? 15.0F : 255.0F);
    }
    return color;
}

glm::vec4 decode_color(glm::vec4 encoded, Encoding encoding) {
    if (encoding == Encoding::none) return encoded;
    return {srgb_to_linear(encoded.r), srgb_to_linear(encoded.g), srgb_to_linear(encoded.b), encoded.a};
}

}  // namespace tintype
