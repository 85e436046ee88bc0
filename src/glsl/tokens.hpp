#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Words and tokens of GLSL that has no comments.
namespace tintype::glsl {

bool is_identifier(std::string_view text);
bool is_basic_type(std::string_view word);       // A number, a vector or a matrix.
bool is_atomic_function(std::string_view word);  // One of GLSL's own, which changes memory.
int binary_precedence(std::string_view op);      // Higher binds tighter. It is 0 for any other token.

int count_word(std::string_view text, std::string_view word);
bool has_word(std::string_view text, std::string_view word);
std::string replace_word(std::string_view text, std::string_view word, std::string_view replacement);
std::string with_insertions(std::string_view text, const std::map<std::size_t, std::string>& by_offset);
bool names_double_type(std::string_view text);

// The length of the identifier, number or operator that `text` starts with. Any other character is a token by itself.
std::size_t token_length(std::string_view text);

// The tokens of a text, without its preprocessor lines. An index out of range gives "".
class Tokens {
public:
    explicit Tokens(std::string_view text);

    std::size_t size() const { return tokens_.size(); }
    std::string_view operator[](std::size_t i) const { return i < size() ? tokens_[i] : ""; }
    bool is_word(std::size_t i) const { return is_identifier((*this)[i]); }

    // Both are offsets in the text.
    std::size_t start(std::size_t i) const { return i < size() ? tokens_[i].data() - text_.data() : text_.size(); }
    std::size_t end(std::size_t i) const { return start(i) + (*this)[i].size(); }

    // Tokens `first` up to but not including `last`, on one line.
    std::string joined(std::size_t first, std::size_t last) const;
    std::span<const std::string_view> range(std::size_t first, std::size_t last) const {
        return first < last ? std::span(tokens_).subspan(first, last - first) : std::span<const std::string_view>();
    }

    // The token after this one, or after the whole group that it opens.
    std::size_t after(std::size_t i) const { return i < size() ? after_[i] : size(); }

    // The next "," or ";" outside brackets, or the bracket that closes around token `i`.
    std::size_t item_end(std::size_t i) const;

private:
    std::string_view text_;
    std::vector<std::string_view> tokens_;
    std::vector<std::size_t> after_;
};

}  // namespace tintype::glsl
