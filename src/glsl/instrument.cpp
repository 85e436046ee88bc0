#include "glsl/instrument.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype::glsl {
namespace {

bool does_something(const Statement& statement) {
    using enum Statement::Kind;
    return statement.kind == declaration
               ? std::ranges::any_of(statement.declarators,
                                     [](const Declarator& one) { return one.initialiser.has_value(); })
               : statement.kind != empty && statement.kind != block && statement.kind != label;
}

// Flags each function, statement and branch. A branch belongs to the first line of its statement, since lcov wants
// branches only on lines that have a count.
class CoverageFlags {
public:
    explicit CoverageFlags(ProbeEditor& editor) : editor_(editor) {}

    void add() {
        for (const Function& function : editor_.syntax.functions) {
            if (const int site = editor_.add_site(function.first, {.expression = std::string(function.name)}))
                editor_.insert_at_start(function.body, flag(site) + ';');
            ProbeEditor::for_each_statement(function.body, [&](const Statement& statement) {
                const int site = does_something(statement) ? editor_.add_site(statement.first, {}) : 0;
                if (site == 0) return;
                editor_.insert_before(statement, flag(site) + ';');
                token_ = statement.first;
                add_branches(statement);
            });
        }
    }

private:
    static std::string flag(int site) { return fmt::format("tintype_flag{} = true", site); }

    int next_decision() { return decisions_[editor_.line_of(token_)]++; }
    std::string branch_flag(int decision, int outcome) {
        return flag(editor_.add_site(token_, {.branch = std::pair(decision, outcome)}));
    }

    void add_branches(const Statement& statement) {
        for (const Statement& start : statement.start) add_branches(start);
        for (const auto& [variable, value] : statement.declarators)
            if (value) add_branches(*value);
        if (const std::optional<Expression>& own = statement.expression) {
            // Neither `while (true)` nor `do ... while (false)` has a second outcome.
            if (statement.kind == Statement::Kind::selection && editor_.tokens[own->first - 2] == "switch")
                add_cases(statement);
            else if (statement.kind == Statement::Kind::selection ||
                     (statement.kind == Statement::Kind::loop && !own->is_constant))
                add_condition(*own);
            add_branches(*own);
        }
        if (statement.step) add_branches(*statement.step);
    }

    // A constant expression may have to stay one.
    void add_branches(const Expression& expression) {
        if (expression.is_constant) return;
        if (expression.word == "?" || expression.word == "&&" || expression.word == "||")
            add_condition(expression.operands[0]);
        for (const Expression& operand : expression.operands) add_branches(operand);
    }

    void add_condition(const Expression& condition) {
        const int decision = next_decision();
        const std::string holds = branch_flag(decision, 0), fails = branch_flag(decision, 1);
        editor_.wrap(condition.first, condition.last, " ((", fmt::format(") ? ({}) : !({}))", holds, fails));
    }

    // Falling through to a label does not take its branch. Without a `default`, one more branch skips all the cases.
    void add_cases(const Statement& choice) {
        const int decision = next_decision();
        const std::string is_open = fmt::format("tintype_switch{}", choice.first);
        int outcome = 0;
        const auto arrival = [&] {
            return fmt::format(" if ({0}) {{ {1}; {0} = false; }} ", is_open, branch_flag(decision, outcome++));
        };
        editor_.insert_before(choice, fmt::format("bool {} = true;", is_open));
        bool has_default = false;
        for (const Statement& label : choice.children[0].children) {
            if (label.kind != Statement::Kind::label) continue;
            has_default = has_default || editor_.tokens[label.first] == "default";
            editor_.insert_after(label, arrival());
        }
        if (!has_default) editor_.insert_after(choice, arrival());
    }

    ProbeEditor& editor_;
    std::size_t token_ = 0;         // The first of the statement at hand.
    std::map<int, int> decisions_;  // How many each line has so far.
};

// The entry point is not renamed and wrapped, because a tessellation shader may call barrier() only in main() itself.
void add_ends(ProbeEditor& editor, const Function& entry_point) {
    editor.insert_at_end(entry_point.body, " tintype_end(false); ");
    for (const Function& function : editor.syntax.functions)
        ProbeEditor::for_each_statement(function.body, [&](const Statement& statement) {
            const std::string_view word = statement.kind == Statement::Kind::jump ? editor.tokens[statement.first] : "";
            if (word == "discard" || (word == "return" && &function == &entry_point))
                editor.insert_before(statement, fmt::format("tintype_end({});", word == "discard"));
        });
}

}  // namespace

std::optional<Text> instrument(const ShaderToProbe& shader, ProbePlan& plan, std::vector<Site>& sites) {
    const int first_site = int(sites.size()) + 1;
    Text body = shader.text;
    Text whole = body.take_directives("extension");
    ProbeEditor editor(body, shader.dialect.stage, sites);
    const auto entry_point = std::ranges::find(editor.syntax.functions, shader.entry_point, &Function::name);
    if (entry_point == editor.syntax.functions.end()) return std::nullopt;

    editor.insert_at_start(entry_point->body, " tintype_begin(); ");
    switch (plan.mode) {
    case ProbeMode::trace:
    case ProbeMode::footprint: add_trace_probes(editor, *entry_point); break;
    case ProbeMode::print:
    case ProbeMode::show:
        for (Watch& watch : plan.watches) add_watch_probes(editor, watch, shader);
        break;
    case ProbeMode::find_non_finite:
    case ProbeMode::explain:
    case ProbeMode::replace_non_finite: add_non_finite_probes(editor, *entry_point, plan); break;
    case ProbeMode::coverage: CoverageFlags(editor).add(); break;
    }
    if (std::ssize(sites) < first_site) return std::nullopt;
    add_ends(editor, *entry_point);

    const std::string& code = body.text();
    const bool has_doubles =
        names_double_type(code) || (shader.dialect.version >= "400" && code.find("lf") != std::string::npos);
    const ProbeLibrary library =
        probe_library(plan.mode, shader.dialect, has_doubles, first_site, int(sites.size()) + 1);
    Text edited = body;
    edited.rewrite(editor.edited());
    whole.append(library.before);
    whole.append(edited);
    whole.append(library.after);
    return whole;
}

std::vector<Site> coverage_sites(const Text& text) {
    std::vector<Site> sites;
    ProbeEditor editor(text, Stage::fragment, sites);
    CoverageFlags(editor).add();
    return sites;
}

}  // namespace tintype::glsl
