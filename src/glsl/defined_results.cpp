#include "glsl/defined_results.hpp"

#include "base/text.hpp"
#include "glsl/scan.hpp"
#include "glsl/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tintype::glsl {
namespace {

bool has_any_part(std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

class ResultDefiner {
public:
    // Throws SyntaxError.
    explicit ResultDefiner(std::string_view text)
        : text_(text), tokens_(text), syntax_(parse(tokens_)),
          // defining_functions() has no overloads for the types of extensions.
          knows_all_types_(!has_any_part(text, {"int64_t", "64vec", "int16_t", "float16_t", "16vec"})) {
        for (std::size_t i = 0; i < tokens_.size(); ++i) words_.emplace_back(tokens_[i]);
        for (const Declaration& found : find_declarations(text))
            if (found.is_member() || found.is_input() || found.has("uniform") || found.has("buffer") ||
                found.has("out"))
                interface_.insert(found.name);
    }

    std::string run() {
        for (const Declarator& global : syntax_.initialised_globals) define(*global.initialiser);
        for (const Function& function : syntax_.functions) {
            define(function.body);
            add_return(function);
        }
        std::string result;
        std::size_t copied = 0;
        for (std::size_t i = 0; i < tokens_.size(); copied = tokens_.end(i++))
            result.append(text_.substr(copied, tokens_.start(i) - copied)).append(words_[i]);
        return result.append(text_.substr(copied));
    }

private:
    void define(const Statement& statement) {
        if (statement.start.size() == 1 && statement.expression) note_counter(statement);
        for (const Statement& start : statement.start) define(start);
        for (const Declarator& declarator : statement.declarators)
            if (declarator.initialiser) define(*declarator.initialiser);
        if (statement.expression) define(*statement.expression);
        if (statement.step) define(*statement.step);
        for (const Statement& child : statement.children) define(child);
    }

    // A constant expression must stay one. The compiler's front end evaluates it, and that is deterministic.
    void define(const Expression& expression) {
        if (expression.is_constant) return;
        for (const Expression& operand : expression.operands) define(operand);
        if (expression.kind == Expression::Kind::index) define_index(expression.operands[0], expression.operands[1]);
        if (!knows_all_types_) return;
        if (expression.word == "/" || expression.word == "/=") define_division(expression);
        if (expression.kind == Expression::Kind::call && expression.word == "smoothstep" &&
            !syntax_.results.contains(expression.word))
            words_[expression.first].replace(0, expression.word.size(), "tintype_smoothstep");
    }

    void define_division(const Expression& division) {
        const Expression &left = division.operands[0], &right = division.operands[1];
        if (right.kind == Expression::Kind::literal && std::strtod(std::string(right.word).c_str(), nullptr) != 0)
            return;
        if (division.word == "/") {
            words_[left.first].insert(0, " tintype_divide(");
            words_[left.last] = ",";
        } else if (!left.has_side_effects) {
            const auto first = words_.begin() + std::ptrdiff_t(left.first);
            words_[left.last] =
                "= tintype_divide(" + join({first, first + std::ptrdiff_t(left.last - left.first)}, " ") + ',';
        } else {
            return;
        }
        words_[right.last - 1] += ')';
    }

    // The driver checks the indices of uniforms and buffers itself, and those of samplers must stay as they are.
    void define_index(const Expression& array, const Expression& index) {
        const std::optional<std::int64_t> size = size_of(array);
        if (!size || index.is_constant || has_any_part(array.type.name, {"sampler", "image"})) return;
        const Expression* root = &array;
        while (!root->operands.empty()) root = root->operands.data();
        const Variable* variable = syntax_.find(root->word, root->first);
        if (variable == nullptr || (variable->is_global && interface_.contains(root->word))) return;
        // The compiler unrolls a loop whose counter is itself an index, which is much faster.
        if (const auto counter = counters_.find(syntax_.find(index.word, index.first));
            index.kind == Expression::Kind::name && counter != counters_.end() && counter->second < *size)
            return;
        words_[index.first].insert(0, "tintype_index(int((");
        words_[index.last - 1] += fmt::format(")), {})", *size);
    }

    // The length of an array, or the number of a matrix's columns.
    static std::optional<std::int64_t> size_of(const Expression& array) {
        const Type& type = array.type;
        if (!type.sizes.empty()) return type.sizes[0];
        if (!is_basic_type(type.name) || type.name.find("mat") == std::string_view::npos) return std::nullopt;
        return type.name[type.name.find("mat") + 3] - '0';
    }

    std::optional<std::int64_t> integer_of(const Expression& expression) const {
        const auto words = tokens_.range(expression.first, expression.last);
        if (const Variable* array = syntax_.find(words[0], expression.first);
            words.size() == 5 && words[2] == "length" && array != nullptr && !array->type.sizes.empty())
            return array->type.sizes[0];
        return syntax_.integer_at(tokens_, expression.first, expression.last);
    }

    // Recognises `for (int i = A; i < B; ...)` and its like, with constants that keep i from being negative.
    void note_counter(const Statement& loop) {
        const Expression& test = *loop.expression;
        if (loop.start[0].declarators.size() != 1 || test.kind != Expression::Kind::binary) return;
        const auto& [counter, start] = loop.start[0].declarators[0];
        const bool rises = test.word == "<" || test.word == "<=", falls = test.word == ">" || test.word == ">=";
        if (!start || !(rises || falls) || test.operands[0].word != counter.name) return;
        const std::optional<std::int64_t> first = integer_of(*start), bound = integer_of(test.operands[1]);
        if (!first || !bound) return;
        const std::int64_t last = *bound + (test.word == "<" ? -1 : test.word == ">" ? 1 : 0);
        if (std::min(*first, last) >= 0) counters_[syntax_.find(counter.name, test.first)] = std::max(*first, last);
    }

    void add_return(const Function& function) {
        const std::vector<Statement>& body = function.body.children;
        const Type& type = function.result;
        if (type.name == "void" || (!body.empty() && tokens_[body.back().first] == "return")) return;
        std::string brackets;
        for (const std::optional<std::int64_t>& size : type.sizes) {
            if (!size) return;
            brackets += fmt::format("[{}]", *size);
        }
        words_[function.body.last - 1].insert(
            0, fmt::format(" {} tintype_unset{}; return tintype_unset; ", type.name, brackets));
    }

    std::string_view text_;
    Tokens tokens_;
    Syntax syntax_;
    bool knows_all_types_;
    std::vector<std::string> words_;                    // What each token becomes.
    std::set<std::string, std::less<>> interface_;      // The names of inputs, outputs, uniforms and buffers.
    std::map<const Variable*, std::int64_t> counters_;  // With the largest value that each takes.
};

// The fault is in llvmpipe's lp_build_div(), which returns "undefined" for a divisor that is the constant +0. Both
// quotients here are the same number, and the one that does not divide by +0 is chosen. That costs nothing as the
// shader runs, because lp_build_div() also takes 0 / b for 0 whenever b is not a constant.
constexpr const char* scalar_division = R"({0} tintype_divide({0} a, {0} b) {{
    {0} plain = a / b, negated = -a / -b;
    bool is_safe = 0.0 / b == 0.0, is_negative = 1.0 / b < 0.0;
    return is_safe || is_negative ? plain : negated;
}}
)";

// Edges that are equal only as the shader runs already give a step. It faces the way that nearly equal ones would, so
// it is kept.
constexpr const char* scalar_smoothstep = R"({0} tintype_smoothstep({0} a, {0} b, {0} x) {{
    {0} ramp = smoothstep(a, b, x), jump = {0}(x > a);
    return 0.0 / (b - a) == 0.0 ? ramp : jump;
}}
)";

// llvmpipe clamps an index that it does not know in advance, and the test is then free, as in a division.
constexpr std::string_view index_function = R"(int tintype_index(int i, int size) {
    int inside = i < 0 ? 0 : i < size ? i : size - 1;
    return 0.0 / float(inside == i) == 0.0 ? i : inside;
}
)";

// An overload that calls the function for each component or column of `type`. The letters of `shapes` tell which
// arguments are of that type (T), and which are scalars (s).
std::string overload_by_parts(std::string_view function, std::string_view shapes, const std::string& type,
                              std::string_view scalar, int parts) {
    std::vector<std::string> parameters, calls;
    for (std::size_t k = 0; k < shapes.size(); ++k)
        parameters.push_back(fmt::format("{} p{}", shapes[k] == 'T' ? type : scalar, k));
    for (int part = 0; part < parts; ++part) {
        std::vector<std::string> arguments;
        for (std::size_t k = 0; k < shapes.size(); ++k)
            arguments.push_back(shapes[k] == 'T' ? fmt::format("p{}[{}]", k, part) : fmt::format("p{}", k));
        calls.push_back(fmt::format("{}({})", function, join(arguments, ", ")));
    }
    return fmt::format("{0} {1}({2}) {{ return {0}({3}); }}\n", type, function, join(parameters, ", "),
                       join(calls, ", "));
}

constexpr std::array division_shapes{"TT", "Ts", "sT"};

std::string real_divisions(std::string_view text, const char* scalar, const char* prefix) {
    std::string functions = fmt::format(scalar_division, scalar);
    const auto add = [&](const std::string& type, int parts) {
        for (const char* shapes : division_shapes)
            functions += overload_by_parts("tintype_divide", shapes, prefix + type, scalar, parts);
    };
    for (int size = 2; size <= 4; ++size) add(fmt::format("vec{}", size), size);
    // Each overload takes time to compile, and the first versions of GLSL have only square matrices.
    const bool has_oblong = has_any_part(text, {"mat2x", "mat3x", "mat4x", "outerProduct"});
    const bool has_square = has_oblong || has_any_part(text, {"mat2", "mat3", "mat4", "Matrix"});
    for (int columns = 2; columns <= 4; ++columns)
        for (int rows = 2; rows <= 4; ++rows)
            if (columns == rows ? has_square : has_oblong)
                add(columns == rows ? fmt::format("mat{}", rows) : fmt::format("mat{}x{}", columns, rows), columns);
    return functions;
}

// The driver defines these, but without them a call would turn its integers into floats.
std::string integer_divisions(const std::string& scalar) {
    constexpr const char* overload = "{0} tintype_divide({1} a, {2} b) {{ return a / b; }}\n";
    std::string functions = fmt::format(overload, scalar, scalar, scalar);
    for (int size = 2; size <= 4; ++size) {
        const std::string type = fmt::format("{}vec{}", scalar[0], size);
        for (const std::string_view shapes : division_shapes)
            functions +=
                fmt::format(overload, type, shapes[0] == 'T' ? type : scalar, shapes[1] == 'T' ? type : scalar);
    }
    return functions;
}

std::string smoothsteps(const char* scalar, const char* prefix) {
    std::string functions = fmt::format(scalar_smoothstep, scalar);
    for (int size = 2; size <= 4; ++size)
        for (const char* shapes : {"TTT", "ssT"})
            functions +=
                overload_by_parts("tintype_smoothstep", shapes, fmt::format("{}vec{}", prefix, size), scalar, size);
    return functions;
}

}  // namespace

std::string with_defined_results(std::string_view text) {
    try {
        return ResultDefiner(text).run();
    } catch (const SyntaxError&) {
        return std::string(text);
    }
}

std::string defining_functions(std::string_view text, const std::string& version) {
    const auto has_doubles = [&] { return version >= "150" && !version.ends_with("es") && names_double_type(text); };
    std::string functions;
    if (has_word(text, "tintype_divide")) {
        functions += real_divisions(text, "float", "") + integer_divisions("int");
        if (version >= "130") functions += integer_divisions("uint");
        if (has_doubles()) functions += real_divisions(text, "double", "d");
    }
    if (has_word(text, "tintype_smoothstep"))
        functions += smoothsteps("float", "") + (has_doubles() ? smoothsteps("double", "d") : "");
    if (has_word(text, "tintype_index")) functions += index_function;
    return functions;
}

}  // namespace tintype::glsl
