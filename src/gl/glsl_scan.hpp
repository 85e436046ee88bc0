#pragma once

#include <string>
#include <vector>

// Reads just enough of GLSL, without comments, to feed and wrap it. Macros are not expanded, and every branch of an #if
// counts.
namespace tintype::gl {

int count_word(std::string_view text, std::string_view word);
inline bool has_word(std::string_view text, std::string_view word) {
    return count_word(text, word) > 0;
}
std::string replace_word(std::string_view text, std::string_view word, std::string_view replacement);

// A global variable, a function, a struct or a block, or a member of one of those two.
struct Declaration {
    std::string name{};
    std::string type{};
    std::vector<std::string> qualifiers{};  // Without "layout".
    std::string layout{};                   // All of "layout(...)".
    std::size_t start = 0;                  // Of the statement.
    std::size_t type_start = 0;
    bool is_function = false;
    bool is_member = false;
    bool is_initialised = false;

    bool has(std::string_view qualifier) const;
};

std::vector<Declaration> find_declarations(std::string_view text);

// Gives variables and `out` parameters the value zero to start with, as WebGL does. Lines stay where they are.
std::string with_zeroed_variables(std::string_view text);

}  // namespace tintype::gl
