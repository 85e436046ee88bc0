#include "glsl/integer_expression.hpp"

#include "glsl/tokens.hpp"

#include <charconv>
#include <map>

namespace tintype::glsl {
namespace {

using Integer = std::optional<std::int64_t>;

Integer apply_operator(std::string_view op, Integer left, Integer right) {
    if (op == "&&" && left == 0) return 0;
    if (op == "||" && left.value_or(0) != 0) return 1;
    if (!left || !right) return std::nullopt;
    const std::int64_t a = *left, b = *right;
    // Unsigned arithmetic wraps round where signed arithmetic is undefined.
    const auto u = std::uint64_t(a), v = std::uint64_t(b);
    if (op == "/" || op == "%") {
        if (b == 0) return std::nullopt;
        return b == -1 ? std::int64_t(op == "/" ? 0 - u : 0) : op == "/" ? a / b : a % b;
    }
    const std::map<std::string_view, std::uint64_t> results{
        {"||", b != 0},        {"&&", b != 0}, {"|", u | v}, {"^", u ^ v},   {"&", u & v},   {"==", a == b},
        {"!=", a != b},        {"<", a < b},   {">", a > b}, {"<=", a <= b}, {">=", a >= b}, {"<<", u << (v & 63)},
        {">>", a >> (v & 63)}, {"+", u + v},   {"-", u - v}, {"*", u * v}};
    return std::int64_t(results.at(op));
}

Integer literal_value(std::string_view text) {
    if (text.ends_with('u') || text.ends_with('U')) text.remove_suffix(1);
    const int base = text.starts_with("0x") || text.starts_with("0X") ? 16 : text.starts_with('0') ? 8 : 10;
    text.remove_prefix(base == 16 ? 2 : 0);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? Integer(value) : std::nullopt;
}

class IntegerParser {
public:
    IntegerParser(std::span<const std::string_view> tokens, const IntegerLookup& value_of)
        : tokens_(tokens), value_of_(value_of) {}

    Integer whole() {
        const Integer value = binary(1, 0);
        return is_valid_ && next_ == tokens_.size() ? value : std::nullopt;
    }

private:
    std::string_view peek() const { return next_ < tokens_.size() ? tokens_[next_] : ""; }

    Integer binary(int least_precedence, int depth) {
        Integer left = unary(depth);
        // The preprocessor has no ^^.
        while (is_valid_ && peek() != "^^" && binary_precedence(peek()) >= least_precedence) {
            const std::string_view op = tokens_[next_++];
            left = apply_operator(op, left, binary(binary_precedence(op) + 1, depth + 1));
        }
        return left;
    }

    Integer unary(int depth) {
        constexpr int deepest = 256;
        const std::string_view token = peek();
        ++next_;
        is_valid_ = is_valid_ && !token.empty() && depth < deepest;
        if (!is_valid_) return std::nullopt;
        if (token == "+") return unary(depth + 1);
        if (token == "-") return apply_operator("-", 0, unary(depth + 1));
        if (token == "!") return apply_operator("==", 0, unary(depth + 1));
        if (token == "~") return apply_operator("^", -1, unary(depth + 1));
        if (is_identifier(token)) return value_of_(token);
        const Integer value = token == "(" ? binary(1, depth + 1) : literal_value(token);
        is_valid_ = is_valid_ && (token == "(" ? peek() == ")" : value.has_value());
        if (token == "(") ++next_;
        return value;
    }

    std::span<const std::string_view> tokens_;
    const IntegerLookup& value_of_;
    std::size_t next_ = 0;
    bool is_valid_ = true;
};

}  // namespace

std::optional<std::int64_t> evaluate_integer(std::span<const std::string_view> tokens, const IntegerLookup& value_of) {
    return IntegerParser(tokens, value_of).whole();
}

}  // namespace tintype::glsl
