#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tintype {

std::string lowercase(std::string_view text);
std::string uppercase(std::string_view text);
std::string in_quotes(std::string_view text);  // Truncates long text.
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> split(std::string_view text, char separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::string_view without_byte_order_mark(std::string_view text);

// "1 test", "2 tests".
std::string counted(std::int64_t count, std::string_view noun);

// A hint for a word that is not in `known`: "did you mean" with the closest match, or else the list of choices.
std::string suggest(std::string_view word, const std::vector<std::string>& known);

// The closest match in `known`, or "" if none is close.
std::string closest_word(std::string_view word, const std::vector<std::string>& known);

// Quotes the text as one word of a POSIX shell command.
std::string shell_word(std::string_view text);

}  // namespace tintype
