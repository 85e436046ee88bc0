#include "glsl/tokens.hpp"

#include <algorithm>
#include <array>

namespace tintype::glsl {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_identifier_char(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || is_digit(letter) || letter == '_';
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
    for (std::size_t at = text.find(word, from); at != std::string_view::npos && !word.empty();
         at = text.find(word, at + 1))
        if ((at == 0 || !is_identifier_char(text[at - 1])) &&
            (at + word.size() == text.size() || !is_identifier_char(text[at + word.size()])))
            return at;
    return std::string_view::npos;
}

std::size_t number_length(std::string_view text) {
    std::size_t end = 0;
    const auto skip = [&](const auto& is_part) {
        while (end < text.size() && is_part(text[end])) ++end;
    };
    const auto is_next = [&](std::string_view letters) {
        return end < text.size() && letters.find(text[end]) != std::string_view::npos;
    };
    skip(is_digit);
    if (is_next(".")) ++end;
    skip(is_digit);
    if (is_next("eE")) {
        ++end;
        if (is_next("+-")) ++end;
    }
    skip(is_identifier_char);  // The exponent, a suffix, or hexadecimal digits.
    return end;
}

}  // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_identifier_char);
}

bool is_basic_type(std::string_view word) {
    if (word.size() >= 5 && std::string_view("iubd").find(word[0]) != std::string_view::npos)
        word.remove_prefix(word[1] == 'v' || word[1] == 'm' ? 1 : 0);
    const bool is_sized = word.size() >= 4 && word[3] >= '2' && word[3] <= '4' &&
                          (word.size() == 4 || (word.size() == 6 && word[4] == 'x'));
    return word == "float" || word == "int" || word == "uint" || word == "bool" || word == "double" ||
           (is_sized && (word.starts_with("vec") || word.starts_with("mat")));
}

bool is_atomic_function(std::string_view word) {
    if (word.ends_with("ARB")) word.remove_suffix(3);
    for (const std::string_view start : {"atomic", "imageAtomic", "atomicCounter"})
        for (const std::string_view operation :
             {"Add", "Subtract", "Min", "Max", "And", "Or", "Xor", "Exchange", "CompSwap", "Increment", "Decrement"})
            if (word.starts_with(start) && word.substr(start.size()) == operation) return true;
    return false;
}

int binary_precedence(std::string_view op) {
    static const std::map<std::string_view, int> levels{
        {"||", 1}, {"^^", 2}, {"&&", 3}, {"|", 4},  {"^", 5},  {"&", 6},  {"==", 7}, {"!=", 7}, {"<", 8}, {">", 8},
        {"<=", 8}, {">=", 8}, {"<<", 9}, {">>", 9}, {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};
    const auto found = levels.find(op);
    return found == levels.end() ? 0 : found->second;
}

int count_word(std::string_view text, std::string_view word) {
    int count = 0;
    for (std::size_t at = find_word(text, word, 0); at != std::string_view::npos; at = find_word(text, word, at + 1))
        ++count;
    return count;
}

bool has_word(std::string_view text, std::string_view word) {
    return find_word(text, word, 0) != std::string_view::npos;
}

std::string replace_word(std::string_view text, std::string_view word, std::string_view replacement) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = find_word(text, word, 0); at != std::string_view::npos; at = find_word(text, word, copied)) {
        result.append(text.substr(copied, at - copied)).append(replacement);
        copied = at + word.size();
    }
    return result.append(text.substr(copied));
}

std::string with_insertions(std::string_view text, const std::map<std::size_t, std::string>& by_offset) {
    std::string result;
    std::size_t copied = 0;
    for (const auto& [offset, inserted] : by_offset) {
        result.append(text.substr(copied, offset - copied)).append(inserted);
        copied = offset;
    }
    return result.append(text.substr(copied));
}

bool names_double_type(std::string_view text) {
    return std::ranges::any_of(std::array{"double", "dvec2", "dvec3", "dvec4", "dmat2", "dmat3", "dmat4"},
                               [&](const char* type) { return has_word(text, type); });
}

std::size_t token_length(std::string_view text) {
    constexpr std::array<std::string_view, 22> operators{
        "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
        "||",  "^^",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) return number_length(text);
    if (is_identifier_char(text[0])) return std::ranges::find_if_not(text, is_identifier_char) - text.begin();
    if (const std::size_t close = text[0] == '"' ? text.find_first_of("\"\n", 1) : std::string_view::npos;
        close != std::string_view::npos && text[close] == '"')
        return close + 1;
    const auto* found =
        std::ranges::find_if(operators, [&](std::string_view op) { return op[0] == text[0] && text.starts_with(op); });
    return found != operators.end() ? found->size() : 1;
}

Tokens::Tokens(std::string_view text) : text_(text) {
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < text.size();) {
        const char first = text[at];
        if (first == '#') {
            while (at < text.size() && (text[at] != '\n' || text[at - 1] == '\\')) ++at;
        } else if (first == '\\' || std::isspace(static_cast<unsigned char>(first)) != 0) {
            ++at;
        } else {
            if (first == '(' || first == '[' || first == '{') open.push_back(size());
            at += tokens_.emplace_back(text.substr(at, token_length(text.substr(at)))).size();
            after_.push_back(size());
            if ((first == ')' || first == ']' || first == '}') && !open.empty()) {
                after_[open.back()] = size();
                open.pop_back();
            }
        }
    }
    for (const std::size_t unclosed : open) after_[unclosed] = size();
}

std::string Tokens::joined(std::size_t first, std::size_t last) const {
    std::string text;
    for (std::size_t i = first; i < last; ++i)
        text.append(i > first && start(i) > end(i - 1) ? " " : "").append((*this)[i]);
    return text;
}

std::size_t Tokens::item_end(std::size_t i) const {
    while (i < size() && std::string_view(",;)]}").find(tokens_[i][0]) == std::string_view::npos) i = after(i);
    return i;
}

}  // namespace tintype::glsl
