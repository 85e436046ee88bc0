// Probes for the operations that can make a NaN or an infinity.
#include "base/text.hpp"
#include "glsl/instrument.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype::glsl {
namespace {

bool reads_a_texture(std::string_view function) {
    return (function.starts_with("texture") && function != "textureSize" && !function.starts_with("textureQuery")) ||
           function.starts_with("texelFetch") || function.starts_with("shadow") || function == "imageLoad" ||
           function == "subpassLoad";
}

bool may_overflow_or_be_undefined(std::string_view function) {
    static const std::set<std::string_view> names{"acos",
                                                  "acosh",
                                                  "asin",
                                                  "atan",
                                                  "atanh",
                                                  "cosh",
                                                  "cross",
                                                  "determinant",
                                                  "distance",
                                                  "dot",
                                                  "exp",
                                                  "exp2",
                                                  "intBitsToFloat",
                                                  "inverse",
                                                  "inversesqrt",
                                                  "ldexp",
                                                  "length",
                                                  "log",
                                                  "log2",
                                                  "mod",
                                                  "normalize",
                                                  "pow",
                                                  "refract",
                                                  "sinh",
                                                  "smoothstep",
                                                  "sqrt",
                                                  "tan",
                                                  "tanh",
                                                  "uintBitsToFloat",
                                                  "unpackHalf2x16",
                                                  "asinh",
                                                  "degrees",
                                                  "fma",
                                                  "matrixCompMult",
                                                  "mix",
                                                  "outerProduct",
                                                  "packDouble2x32",
                                                  "reflect"};
    return names.contains(function);
}

bool is_sum_or_product(const Expression& expression) {
    return expression.kind == Expression::Kind::binary &&
           (expression.word == "+" || expression.word == "-" || expression.word == "*");
}

class NonFiniteProbes {
public:
    NonFiniteProbes(ProbeEditor& editor, const ProbePlan& plan) : editor_(editor), plan_(plan) {}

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
        if (value.is_constant || !global.variable.type.is_basic() || global.variable.token > entry_point.first) return;
        // It may follow from a value that has been replaced.
        if (replaces() && !value.has_side_effects && value.kind != Expression::Kind::list)
            editor_.insert_at_start(entry_point.body, fmt::format("{} = {}; ", name, editor_.spelling(value)));
        const int site = add_site(value, false);
        if (site == 0) return;
        std::vector<std::string> calls = calls_before(value, site);
        for (const Expression* variable : variables_in(value))
            if (variable->type.is_basic()) calls.push_back(input_call(editor_.spelling(*variable), site));
        const std::string result = explains() ? fmt::format("tintype_probe({}, {})", site, name) : name;
        calls.push_back(
            fmt::format("{}tintype_checked({}{}", replaces() ? name + " = " : "", result, result_end(site)));
        editor_.insert_at_start(entry_point.body, join(calls, "; ") + "; ");
    }

private:
    bool explains() const { return plan_.mode == ProbeMode::explain; }
    bool replaces() const { return plan_.mode == ProbeMode::replace_non_finite; }

    static std::string input_end(int site) { return fmt::format(", tintype_taint{})", site); }
    static std::string input_call(const std::string& code, int site) {
        return "tintype_input(" + code + input_end(site);
    }
    static std::string result_end(int site) { return fmt::format(", tintype_taint{0}, tintype_flag{0})", site); }

    // Returns 0 if the operation is not to be checked.
    int add_site(const Expression& operation, bool is_read) {
        const Site site{editor_.position_of(operation.first).value_or(FilePosition{}), editor_.spelling(operation),
                        operation.first, operation.last, is_read};
        const bool is_wanted =
            plan_.mode == ProbeMode::find_non_finite ||
            std::ranges::any_of(plan_.operations, [&](const Site& wanted) { return wanted.is_same_operation(site); });
        return is_wanted ? editor_.add_site(operation.first, site) : 0;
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
        if (is_checked) add_check(expression, is_read);

        // These places may need constant expressions.
        const bool keeps_constants = expression.kind == index || is_read || expression.word.starts_with("Emit") ||
                                     expression.word.starts_with("EndStream");
        for (const Expression& operand : expression.operands)
            if (!(keeps_constants && operand.is_constant))
                add_to(operand, is_sum_or_product(expression) || (expression.kind == group && is_in_chain));
    }

    // The sites of an operation's inputs follow its own.
    void add_check(const Expression& operation, bool is_read) {
        const int site = add_site(operation, is_read);
        if (site == 0) return;
        std::vector<std::string> calls = calls_before(operation, site);
        const bool assigns = operation.kind == Expression::Kind::assignment;
        std::string assignment;
        if (assigns && !operation.operands[0].has_side_effects) {
            const std::string target = editor_.spelling(operation.operands[0]);
            calls.push_back(input_call(target, site));
            if (replaces()) assignment = target + " = ";
        }
        calls.push_back(assignment + "tintype_checked((");
        editor_.wrap(operation.first, operation.last, " (" + join(calls, ", "), ')' + result_end(site) + ')');
        if (explains()) editor_.probe(operation, site);

        for (const Expression& operand : operation.operands) {
            if ((is_read || assigns) && &operand == operation.operands.data()) continue;
            if (!operand.type.is_basic() || (is_read && operand.is_constant)) continue;
            if (explains() && !operand.is_constant && !operand.is_path())
                editor_.probe(operand, editor_.add_site(operand.first, {.expression = editor_.spelling(operand)}));
            add_input(operand, site, is_sum_or_product(operation));
        }
    }

    // No operation makes the value of a constant, so the first to use one that is not finite is taken for its maker.
    void add_input(const Expression& input, int site, bool is_in_chain) {
        if (is_in_chain && (is_sum_or_product(input) || input.kind == Expression::Kind::group))
            for (const Expression& operand : input.operands) add_input(operand, site, true);
        else if (!input.is_constant || !input.operands.empty())
            editor_.wrap(input.first, input.last, " tintype_input((", ')' + input_end(site));
    }

    std::vector<std::string> calls_before(const Expression& operation, int site) {
        if (!explains()) return {};
        std::vector<std::string> calls{fmt::format("tintype_restart(tintype_flag{})", site)};
        for (const Expression* variable : variables_in(operation))
            std::ranges::move(editor_.probes_of(variable->first, editor_.spelling(*variable), variable->type),
                              std::back_inserter(calls));
        return calls;
    }

    std::vector<const Expression*> variables_in(const Expression& expression) const {
        std::vector<const Expression*> variables;
        std::set<std::string> seen;
        const std::function<void(const Expression&)> visit = [&](const Expression& part) {
            if (!part.is_path() || part.has_side_effects)
                std::ranges::for_each(part.operands, visit);
            else if (seen.insert(editor_.spelling(part)).second)
                variables.push_back(&part);
        };
        visit(expression);
        return variables;
    }

    ProbeEditor& editor_;
    const ProbePlan& plan_;
};

}  // namespace

void add_non_finite_probes(ProbeEditor& editor, const Function& entry_point, const ProbePlan& plan) {
    NonFiniteProbes probes(editor, plan);
    for (const Declarator& global : editor.syntax.initialised_globals) probes.add_to(global, entry_point);
    for (const Function& function : editor.syntax.functions)
        ProbeEditor::for_each_statement(function.body, [&](const Statement& statement) { probes.add_to(statement); });
}

}  // namespace tintype::glsl
