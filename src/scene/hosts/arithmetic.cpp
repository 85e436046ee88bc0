#include "scene/hosts/arithmetic.hpp"

#include "glsl/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace tintype {
namespace {

// A mistake gives NaN, which spreads to the result.
class ArithmeticParser {
public:
    ArithmeticParser(const std::string& text, const NumberLookup& value_of) : tokens_(text), value_of_(value_of) {}

    double whole() {
        const double value = sum(0);
        return next_ == tokens_.size() ? value : NAN;
    }

private:
    bool take(std::string_view token) {
        const bool is_next = tokens_[next_] == token;
        next_ += is_next ? 1 : 0;
        return is_next;
    }

    double sum(int depth) {
        double value = product(depth);
        while (tokens_[next_] == "+" || tokens_[next_] == "-") {
            const double sign = tokens_[next_++] == "+" ? 1 : -1;
            value += sign * product(depth);
        }
        return value;
    }

    double product(int depth) {
        double value = factor(depth);
        while (tokens_[next_] == "*" || tokens_[next_] == "/" || tokens_[next_] == "%") {
            const char op = tokens_[next_++][0];
            const double other = factor(depth);
            value = op == '*' ? value * other : op == '/' ? value / other : std::fmod(value, other);
        }
        return value;
    }

    double factor(int depth) {
        constexpr int deepest = 100;
        if (depth > deepest) return NAN;
        if (take("-")) return -factor(depth + 1);
        if (take("+") || take("$")) return factor(depth + 1);
        if (take("(")) {
            const double value = sum(depth + 1);
            return take(")") ? value : NAN;
        }
        const std::string token(tokens_[next_++]);
        if (glsl::is_identifier(token)) return take("(") ? call(token, depth + 1) : value_of_(token).value_or(NAN);
        double value = NAN;
        const std::string_view rest = std::from_chars(token.data(), token.data() + token.size(), value).ptr;
        return rest.empty() || rest == "f" ? value : NAN;
    }

    double call(const std::string& name, int depth) {
        static const std::map<std::string, double (*)(double)> functions{{"floor", std::floor}, {"ceil", std::ceil},
                                                                         {"round", std::round}, {"abs", std::fabs},
                                                                         {"sqrt", std::sqrt},   {"log2", std::log2}};
        std::vector<double> values{sum(depth)};
        while (take(",")) values.push_back(sum(depth));
        if (!take(")") || std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return NAN;
        if (name == "min" || name == "max") return name == "min" ? std::ranges::min(values) : std::ranges::max(values);
        if (name == "pow" && values.size() == 2) return std::pow(values[0], values[1]);
        return functions.contains(name) && values.size() == 1 ? functions.at(name)(values[0]) : NAN;
    }

    glsl::Tokens tokens_;
    const NumberLookup& value_of_;
    std::size_t next_ = 0;
};

}  // namespace

std::optional<double> evaluate_arithmetic(const std::string& text, const NumberLookup& value_of) {
    const double value = ArithmeticParser(text, value_of).whole();
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

}  // namespace tintype
