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

void add_coverage_flags(ProbeEditor& editor) {
    const auto flag = [](int site) { return fmt::format("tintype_ran{} = true;", site); };
    for (const Function& function : editor.syntax.functions) {
        if (const int site = editor.add_site(function.first, {.expression = std::string(function.name)}))
            editor.insert_at_start(function.body, flag(site));
        ProbeEditor::for_each_statement(function.body, [&](const Statement& statement) {
            if (const int site = does_something(statement) ? editor.add_site(statement.first, {}) : 0)
                editor.insert_before(statement, flag(site));
        });
    }
}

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
    case ProbeMode::trace: add_trace_probes(editor, *entry_point); break;
    case ProbeMode::print:
    case ProbeMode::show:
        for (Watch& watch : plan.watches) add_watch_probes(editor, watch, shader);
        break;
    case ProbeMode::explain: add_non_finite_probes(editor, *entry_point, &plan.operation); break;
    case ProbeMode::find_non_finite: add_non_finite_probes(editor, *entry_point, nullptr); break;
    case ProbeMode::coverage: add_coverage_flags(editor); break;
    }
    if (std::ssize(sites) < first_site) return std::nullopt;
    add_ends(editor, *entry_point);

    const std::string& code = body.text();
    const bool has_doubles = has_word(code, "double") ||
                             std::ranges::any_of(std::array{"dvec2", "dvec3", "dvec4", "dmat2", "dmat3", "dmat4"},
                                                 [&](const char* type) { return has_word(code, type); }) ||
                             (shader.dialect.version >= "400" && code.find("lf") != std::string::npos);
    const ProbeLibrary library =
        probe_library(plan.mode, shader.dialect, has_doubles, first_site, int(sites.size()) + 1);
    Text edited = body;
    edited.rewrite(editor.edited());
    whole.append(library.before);
    whole.append(edited);
    whole.append(library.after);
    return whole;
}

}  // namespace tintype::glsl
