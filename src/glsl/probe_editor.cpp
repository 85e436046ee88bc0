#include "glsl/probe_editor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace tintype::glsl {
namespace {

Syntax parsed(const Text& text, const Tokens& tokens) {
    try {
        return parse(tokens);
    } catch (const SyntaxError& error) {
        const auto line = std::ranges::count(std::string_view(text.text()).substr(0, tokens.start(error.token)), '\n');
        throw bad_input(text.error_at(int(line) + 1, "tintype cannot look inside this shader: " + error.message));
    }
}

}  // namespace

ProbeEditor::ProbeEditor(const Text& source, Stage stage, std::vector<Site>& sites)
    : text(source), tokens(source.text()), syntax(parsed(source, tokens)), stage_(stage),
      sites_(sites), line_starts_{0} {
    for (std::size_t i = 0; i < source.text().size(); ++i)
        if (source.text()[i] == '\n') line_starts_.push_back(i + 1);
    for (const Function& function : syntax.functions)
        for_each_statement(function.body, [&](const Statement& statement) {
            for (const Statement& child : statement.children)
                if (statement.kind != Statement::Kind::block) lone_statements_.insert(&child);
        });
}

void ProbeEditor::for_each_statement(const Statement& statement, const std::function<void(const Statement&)>& visit) {
    visit(statement);
    for (const Statement& child : statement.children) for_each_statement(child, visit);
}

int ProbeEditor::line_of(std::size_t token) const {
    return int(std::ranges::upper_bound(line_starts_, tokens.start(token)) - line_starts_.begin());
}

int ProbeEditor::add_site(std::size_t token, Site site) {
    const std::optional<FilePosition> where = position_of(token);
    if (!where) return 0;
    site.where = *where;
    site.stage = stage_;
    sites_.push_back(std::move(site));
    return int(sites_.size());
}

void ProbeEditor::wrap(std::size_t first, std::size_t last, std::string before, std::string after) {
    edits_.push_back({first, last, std::move(before), std::move(after)});
}

void ProbeEditor::probe(const Expression& expression, int site, std::string_view type) {
    if (type.starts_with("mat")) type = {};  // GLSL 1.10 cannot construct one from another.
    if (site != 0) wrap(expression.first, expression.last, fmt::format(" tintype_probe({}, {}((", site, type), ")))");
}

void ProbeEditor::add_probes(std::size_t token, const std::string& name, const std::string& code, Type type,
                             std::vector<std::string>& calls, int depth) {
    constexpr std::size_t most_values = 64;
    constexpr int deepest = 8;
    if (calls.size() >= most_values || depth > deepest) return;
    if (type.is_basic()) {
        if (const int site = add_site(token, {.expression = name}))
            calls.push_back(fmt::format("tintype_probe({}, {})", site, code));
    } else if (!type.sizes.empty()) {
        const std::int64_t count = std::min<std::int64_t>(type.sizes[0].value_or(0), most_values);
        type.sizes.erase(type.sizes.begin());
        for (std::int64_t i = 0, before = std::ssize(calls); i < count && (i == 0 || std::ssize(calls) > before); ++i)
            add_probes(token, fmt::format("{}[{}]", name, i), fmt::format("{}[{}]", code, i), type, calls, depth + 1);
    } else if (const auto members = syntax.structs.find(type.name); members != syntax.structs.end()) {
        for (const Variable& member : members->second)
            add_probes(token, fmt::format("{}.{}", name, member.name), fmt::format("{}.{}", code, member.name),
                       member.type, calls, depth + 1);
    }
}

std::vector<std::string> ProbeEditor::probes_of(std::size_t token, const std::string& name, const Type& type,
                                                const std::string& code) {
    std::vector<std::string> calls;
    add_probes(token, name, code.empty() ? name : code, type, calls, 0);
    return calls;
}

ProbeEditor::Edit& ProbeEditor::edit_around(const Statement& statement) {
    if (lone_statements_.erase(&statement) > 0) wrap(statement.first, statement.last, "{ ", " }");
    const auto [known, is_new] = statement_edits_.try_emplace(&statement, edits_.size());
    if (is_new) wrap(statement.first, statement.last, {}, {});
    return edits_[known->second];
}

void ProbeEditor::insert_before(const Statement& statement, const std::string& statements) {
    edit_around(statement).before += statements + ' ';
}

void ProbeEditor::insert_after(const Statement& statement, const std::string& statements) {
    edit_around(statement).after += statements;
}

void ProbeEditor::insert_at_start(const Statement& body, const std::string& statements) {
    if (body.kind != Statement::Kind::block) return insert_before(body, statements);
    after_braces_[body.first] += statements;
}

void ProbeEditor::insert_at_end(const Statement& body, const std::string& statements) {
    if (body.kind != Statement::Kind::block) return insert_after(body, statements);
    before_braces_[body.last - 1] += statements;
}

std::string ProbeEditor::edited() const {
    std::vector<Edit> edits = edits_;
    std::ranges::stable_sort(edits, [](const Edit& a, const Edit& b) { return a.last - a.first > b.last - b.first; });
    std::map<std::size_t, std::string> before = before_braces_, after = after_braces_;
    for (const Edit& edit : edits) before[edit.first] += edit.before;
    for (const Edit& edit : std::views::reverse(edits)) after[edit.last - 1] += edit.after;

    std::map<std::size_t, std::string> by_offset;
    for (const auto& [token, inserted] : after) by_offset[tokens.end(token)] += inserted;
    for (const auto& [token, inserted] : before) by_offset[tokens.start(token)] += inserted;
    return with_insertions(text.text(), by_offset);
}

}  // namespace tintype::glsl
