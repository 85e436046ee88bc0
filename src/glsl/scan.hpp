#pragma once

#include "glsl/tokens.hpp"

// Finds what GLSL declares, and how it uses it. The text should be preprocessed. If it is not, macros are taken as
// plain words, and every branch of an #if is scanned.
namespace tintype::glsl {

// A global variable, a function, a struct or a block, or a member of a struct or block. A block's type is its storage
// qualifier, such as "uniform", and the type of its instance is the block's name.
struct Declaration {
    std::string name{};
    std::string type{};
    std::vector<std::string> qualifiers{};  // Without "layout".
    std::string layout{};                   // All of "layout(...)".
    std::string owner{};                    // The struct or block of a member.
    std::size_t start = 0;                  // The statement's offset in the text.
    std::size_t type_start = 0;
    bool is_function = false;
    bool is_block = false;  // Or a struct.
    bool is_initialised = false;

    bool is_member() const { return !owner.empty(); }
    bool has(std::string_view qualifier) const;
    bool is_input() const { return has("in") || has("attribute") || has("varying"); }
};

std::vector<Declaration> find_declarations(std::string_view text);

struct Access {
    bool reads = false;
    bool writes = false;
};

// What the functions in the text may do with an image or a member of a storage block. In doubt, they do both.
Access access_to(std::string_view text, const std::string& name);

// Whether atomic operations make what the text stores depend on the order of the invocations. Sums, extremes and bits
// do not, unless the old value is used.
bool depends_on_order(std::string_view text);

// The constant indices with which the text uses an array, such as gl_FragData. One that is not constant gives -1.
std::vector<int> indices_of(std::string_view text, std::string_view array);

}  // namespace tintype::glsl
