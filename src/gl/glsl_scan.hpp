#pragma once

#include <string>
#include <vector>

// Parses just enough GLSL to bind a shader's inputs and wrap its code. The text must have no comments. Macros are not
// expanded, and every branch of an #if is scanned.
namespace tintype::gl {

int count_word(std::string_view text, std::string_view word);
inline bool has_word(std::string_view text, std::string_view word) {
    return count_word(text, word) > 0;
}
std::string replace_word(std::string_view text, std::string_view word, std::string_view replacement);

// A global variable, a function, a struct or a block, or a member of a struct or block.
struct Declaration {
    std::string name{};
    std::string type{};
    std::vector<std::string> qualifiers{};  // Without "layout".
    std::string layout{};                   // All of "layout(...)".
    std::size_t start = 0;                  // The statement's offset in the text.
    std::size_t type_start = 0;
    bool is_function = false;
    bool is_member = false;
    bool is_initialised = false;

    bool has(std::string_view qualifier) const;
};

std::vector<Declaration> find_declarations(std::string_view text);

// Zero-initialises variables and `out` parameters, as WebGL does. Line numbers are preserved.
std::string with_zeroed_variables(std::string_view text);

}  // namespace tintype::gl
