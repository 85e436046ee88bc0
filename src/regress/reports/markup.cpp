#include "regress/reports/markup.hpp"

#include "base/json.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace tintype {

std::string escape_markup(std::string_view text) {
    constexpr std::string_view replacement = "\xEF\xBF\xBD";
    std::string valid = valid_utf8(text);
    for (const char* non_character : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
        valid = replace_all(valid, non_character, replacement);
    std::string result;
    for (const char letter : valid) {
        switch (letter) {
        case '<': result += "&lt;"; break;
        case '>': result += "&gt;"; break;
        case '&': result += "&amp;"; break;
        case '"': result += "&quot;"; break;
        case '\'': result += "&#39;"; break;
        case '\n': result += "&#10;"; break;
        case '\t': result += "&#9;"; break;
        default: result += static_cast<unsigned char>(letter) < 0x20 ? replacement : std::string_view(&letter, 1);
        }
    }
    return result;
}

std::string escape_url(std::string_view path, std::string_view kept) {
    std::string result;
    for (const unsigned char letter : path) {
        const bool is_plain = std::isalnum(letter) != 0 ||
                              std::string_view("-_./@").find(char(letter)) != std::string_view::npos ||
                              kept.find(char(letter)) != std::string_view::npos;
        result += is_plain ? std::string(1, char(letter)) : fmt::format("%{:02X}", letter);
    }
    return result;
}

}  // namespace tintype
