// Probes for the operations that can make a NaN or an infinity.
#include "base/text.hpp"
#include "glsl/instrument.hpp"

#include <algorithm>

namespace tintype::glsl {
namespace {

bool reads_a_texture(std::string_view function) {
    return (function.starts_with("texture") && function != "textureSize" && !function.starts_with("textureQuery")) ||
           function.starts_with("texelFetch") || function == "imageLoad" || function == "subpassLoad";
}

bool may_overflow_or_be_undefined(std::string_view function) {
    static const std::set<std::string_view> names{
        "acos",       "acosh", "asin", "atan", "atanh",           "cosh",          "cross",       "determinant",
        "distance",   "dot",   "exp",  "exp2", "intBitsToFloat",  "inverse",       "inversesqrt", "ldexp",
        "length",     "log",   "log2", "mod",  "normalize",       "pow",           "refract",     "sinh",
        "smoothstep", "sqrt",  "tan",  "tanh", "uintBitsToFloat", "unpackHalf2x16"};
    return names.contains(function);
}

bool is_sum_or_product(const Expression& expression) {
    return expression.kind == Expression::Kind::binary &&
           (expression.word == "+" || expression.word == "-" || expression.word == "*");
}

class NonFiniteProbes {
public:
    NonFiniteProbes(ProbeEditor& editor, const Site* explained) : editor_(editor), explained_(explained) {}

    void add_to(const Statement& statement) {
        for (const Statement& start : statement.start) add_to(start);
        for (const auto& [variable, value] : statement.declarators)
            if (value && !variable.is_constant) add_to(*value);
        if (statement.expression) add_to(*statement.expression);
        if (statement.step) add_to(*statement.step);
    }

    // A global is initialised before the entry point runs, so it is checked there.
    void add_to(const Declarator& global, const Function& entry_point) {
        const Expression& value = *global.initialiser;
        const std::string name(global.variable.name);
        if (!is_chosen(value) || value.is_constant || !global.variable.type.is_basic() ||
            global.variable.token > entry_point.first)
            return;
        const int site = editor_.add_site(
            value.first, {.expression = editor_.spelling(value), .first = value.first, .last = value.last});
        std::vector<std::string> calls = explained_ != nullptr ? variables_in(value) : std::vector<std::string>();
        calls.push_back("tintype_probe(" + std::to_string(explained_ != nullptr ? -site : site) + ", " + name + ')');
        if (site != 0) editor_.insert_at_start(entry_point.body, join(calls, "; ") + "; ");
    }

private:
    bool is_chosen(const Expression& expression) const {
        return explained_ == nullptr || (expression.first == explained_->first && expression.last == explained_->last);
    }

    // A sum or a product passes a NaN or an infinity on, so only the outermost of a chain needs a check.
    void add_to(const Expression& expression, bool is_in_chain = false) {
        using enum Expression::Kind;
        const bool is_built_in = expression.kind == call && !editor_.syntax.results.contains(expression.word) &&
                                 editor_.syntax.find(expression.word, expression.first) == nullptr &&
                                 !editor_.syntax.structs.contains(expression.word);
        const bool is_read = is_built_in && reads_a_texture(expression.word) && !expression.word.ends_with("Samples");
        const bool is_checked = is_read || (is_built_in && may_overflow_or_be_undefined(expression.word)) ||
                                (is_sum_or_product(expression) && !is_in_chain) ||
                                (expression.kind == binary && expression.word == "/") ||
                                (expression.kind == assignment && expression.word != "=");
        if (is_checked && is_chosen(expression)) add_check(expression, is_read);

        // These places may need constant expressions.
        const bool keeps_constants = expression.kind == index || is_read || expression.word.starts_with("Emit") ||
                                     expression.word.starts_with("EndStream");
        for (const Expression& operand : expression.operands)
            if (!(keeps_constants && operand.is_constant))
                add_to(operand, is_sum_or_product(expression) || (expression.kind == group && is_in_chain));
    }

    void add_check(const Expression& operation, bool is_read) {
        const int site = editor_.add_site(operation.first, {.expression = editor_.spelling(operation),
                                                            .first = operation.first,
                                                            .last = operation.last,
                                                            .is_read = is_read});
        if (explained_ == nullptr || site == 0) return editor_.probe(operation, site);

        std::vector<std::string> calls = variables_in(operation);
        calls.insert(calls.begin(), "tintype_restart()");
        editor_.wrap(operation.first, operation.last, " (" + join(calls, ", ") + ", ", ")");
        editor_.probe(operation, -site);
        for (const Expression& operand : operation.operands)
            if (!operand.is_constant && !operand.is_path() && operand.type.is_basic() &&
                (!is_read || &operand != operation.operands.data()))
                editor_.probe(operand, editor_.add_site(operand.first, {.expression = editor_.spelling(operand)}));
    }

    std::vector<std::string> variables_in(const Expression& expression) {
        std::vector<std::string> calls;
        std::set<std::string> seen;
        const std::function<void(const Expression&)> visit = [&](const Expression& part) {
            if (!part.is_path() || part.has_side_effects) {
                std::ranges::for_each(part.operands, visit);
            } else if (const std::string name = editor_.spelling(part); seen.insert(name).second) {
                std::ranges::move(editor_.probes_of(part.first, name, part.type), std::back_inserter(calls));
            }
        };
        visit(expression);
        return calls;
    }

    ProbeEditor& editor_;
    const Site* explained_;
};

}  // namespace

void add_non_finite_probes(ProbeEditor& editor, const Function& entry_point, const Site* explained) {
    NonFiniteProbes probes(editor, explained);
    for (const Declarator& global : editor.syntax.initialised_globals) probes.add_to(global, entry_point);
    for (const Function& function : editor.syntax.functions)
        ProbeEditor::for_each_statement(function.body, [&](const Statement& statement) { probes.add_to(statement); });
}

}  // namespace tintype::glsl
