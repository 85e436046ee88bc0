// Probes for every assignment and branch.
#include "base/text.hpp"
#include "glsl/instrument.hpp"

namespace tintype::glsl {
namespace {

std::string as_statements(const std::vector<std::string>& calls) {
    return calls.empty() ? "" : ' ' + join(calls, "; ") + "; ";
}

class TraceProbes {
public:
    explicit TraceProbes(ProbeEditor& editor) : editor_(editor) {}

    void add_to(const Function& function) {
        for (const Variable& parameter : function.parameters)
            editor_.insert_at_start(function.body, probes_of(parameter));
        ProbeEditor::for_each_statement(function.body,
                                        [&](const Statement& statement) { add_to(statement, function, false); });
    }

    std::string probes_of(const Variable& variable) {
        return as_statements(editor_.probes_of(variable.token, std::string(variable.name), variable.type));
    }

private:
    void probe(const Expression& expression, std::string name, std::string_view type = {}) {
        editor_.probe(expression, editor_.add_site(expression.first, {.expression = std::move(name)}), type);
    }

    void add_to(const Statement& statement, const Function& function, bool starts_loop) {
        for (const Statement& start : statement.start) add_to(start, function, true);
        std::string afterwards;
        for (const auto& [variable, value] : statement.declarators) {
            if (!value) continue;
            if (variable.type.is_basic() && !variable.is_constant && value->kind != Expression::Kind::list)
                editor_.probe(*value, editor_.add_site(variable.token, {.expression = std::string(variable.name)}),
                              variable.type.name);
            else if (!starts_loop)
                afterwards += probes_of(variable);
            add_to(*value);
        }
        if (!afterwards.empty()) editor_.insert_after(statement, afterwards);
        if (statement.step) add_to(*statement.step, true);
        if (!statement.expression) return;

        const Expression& expression = *statement.expression;
        if (statement.kind == Statement::Kind::selection || statement.kind == Statement::Kind::loop)
            probe(expression, editor_.spelling(expression));
        else if (statement.kind == Statement::Kind::jump && function.result.is_basic())
            probe(expression, std::string(function.name) + "()", function.result.name);
        add_to(expression, statement.kind == Statement::Kind::expression);
    }

    void add_to(const Expression& expression, bool is_result_unused = false) {
        using enum Expression::Kind;
        if (expression.is_constant) return;
        if (expression.kind == assignment || expression.word == "++" || expression.word == "--") {
            const Expression& target = expression.operands[0];
            if (is_result_unused && !target.has_side_effects &&
                (expression.kind == postfix || !target.type.is_basic())) {
                const auto calls = editor_.probes_of(target.first, editor_.spelling(target), target.type);
                if (!calls.empty())
                    editor_.wrap(expression.first, expression.last, "(", ", " + join(calls, ", ") + ')');
            } else if (target.type.is_basic()) {
                probe(expression, editor_.spelling(expression.kind == postfix ? expression : target));
            }
        }
        if (expression.kind == conditional) probe(expression.operands[0], editor_.spelling(expression.operands[0]));
        for (const Expression& operand : expression.operands)
            add_to(operand, is_result_unused && expression.word == ",");
    }

    ProbeEditor& editor_;
};

}  // namespace

void add_trace_probes(ProbeEditor& editor, const Function& entry_point) {
    TraceProbes probes(editor);
    // Globals are initialised before the log begins.
    for (const auto& [variable, value] : editor.syntax.initialised_globals)
        if (!value->is_constant && editor.syntax.find(variable.name, entry_point.body.first) ==
                                       editor.syntax.find(variable.name, variable.scope_start))
            editor.insert_at_start(entry_point.body, probes.probes_of(variable));
    for (const Function& function : editor.syntax.functions) probes.add_to(function);
}

}  // namespace tintype::glsl
