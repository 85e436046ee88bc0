// Probes for an expression that the user asks for after a line.
#include "base/text.hpp"
#include "glsl/instrument.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace tintype::glsl {
namespace {

// Where statements can be inserted.
struct Place {
    void (ProbeEditor::*insert)(const Statement&, const std::string&);
    const Statement* statement;
    std::size_t position;  // The token whose scope holds there.
};

Place place_before(const Statement& statement) {
    return {&ProbeEditor::insert_before, &statement, statement.first};
}

Place place_at_start(const Statement& body) {
    return {&ProbeEditor::insert_at_start, &body, body.first};
}

// Finds what "after this line" means.
class PlaceFinder {
public:
    PlaceFinder(const ProbeEditor& editor, int line) : editor_(editor), line_(line) {}

    // The best first. A later one is taken if the expression's names are in scope only there.
    std::vector<Place> find() {
        for (const Function& function : editor_.syntax.functions) {
            if (line_ < editor_.line_of(function.first) || line_ > editor_.line_of(function.body.last - 1)) continue;
            add_inside(function.body);
            if (line_ <= editor_.line_of(function.body.first)) places_.push_back(place_at_start(function.body));
        }
        return std::move(places_);
    }

private:
    bool ends_here(const Statement& statement) const { return editor_.line_of(statement.last - 1) == line_; }
    bool covers(const Statement& statement) const {
        return editor_.line_of(statement.first) <= line_ && line_ <= editor_.line_of(statement.last - 1);
    }

    static bool may_jump(const Statement& statement) {
        return statement.kind == Statement::Kind::jump || std::ranges::any_of(statement.children, may_jump);
    }

    void add_inside(const Statement& block) {
        for (const Statement& child : std::views::reverse(block.children))
            if (covers(child)) add(child);
        if (!ends_here(block)) return;
        const bool ends_with_jump = !block.children.empty() && block.children.back().kind == Statement::Kind::jump;
        places_.push_back(ends_with_jump ? place_before(block.children.back())
                                         : Place{&ProbeEditor::insert_at_end, &block, block.last - 1});
    }

    void add(const Statement& statement) {
        using enum Statement::Kind;
        const Place after{&ProbeEditor::insert_after, &statement, statement.last};
        if (statement.kind == block) {
            add_inside(statement);
            if (editor_.line_of(statement.first) == line_) places_.push_back(place_at_start(statement));
            return;
        }
        if (statement.children.empty())
            return places_.push_back(statement.kind == jump ? place_before(statement) : after);

        // The head of an `if` gives the values that decide it. That of a loop gives those of each round.
        const Statement& body = statement.children[0];
        const bool is_head = line_ <= editor_.line_of(body.first - 1);
        if (statement.kind == selection && ends_here(statement) && !(is_head && may_jump(statement)))
            places_.push_back(after);
        if (statement.kind == selection && is_head) places_.push_back(place_before(statement));
        if (statement.kind == loop && !is_head && ends_here(statement) && body.kind == block) places_.push_back(after);
        for (auto child = statement.children.rbegin(); child != statement.children.rend(); ++child)
            if (covers(*child) &&
                (editor_.tokens[statement.first] != "switch" || editor_.line_of(child->first) != line_))
                add(*child);
        if (statement.kind == loop && is_head) places_.push_back(place_at_start(body));
    }

    const ProbeEditor& editor_;
    int line_;
    std::vector<Place> places_;
};

// The nearest declaration comes first.
std::string scope_hint(const ProbeEditor& editor, std::size_t position) {
    constexpr std::size_t most_listed = 100;
    std::map<std::size_t, std::string_view, std::greater<>> by_token;
    for (const auto& [name, all] : editor.syntax.variables)
        if (const Variable* variable = editor.syntax.find(name, position);
            variable != nullptr && !name.starts_with("tintype_"))
            by_token[variable->token] = name;
    std::vector<std::string> names;
    for (const auto& [token, name] : by_token)
        if (names.size() < most_listed) names.emplace_back(name);
    return "in scope: " + (names.empty() ? "only GLSL's own variables" : join(names, ", ")) +
           (by_token.size() > most_listed ? " and more" : "");
}

Diagnostic no_statement_error(const ProbeEditor& editor, const Watch& watch, const std::string& file) {
    std::map<int, std::size_t> lines;  // With the end of their last statement.
    for (const Function& function : editor.syntax.functions)
        ProbeEditor::for_each_statement(function.body, [&](const Statement& statement) {
            if (const auto where = editor.position_of(statement.first);
                where && where->file == file && statement.children.empty())
                lines[where->line] = statement.last;
        });
    const auto nearest =
        std::ranges::min_element(lines, {}, [&](const auto& entry) { return std::abs(entry.first - watch.line); });
    return {.where = {file, watch.line},
            .message = "no statement runs at this line",
            .hint = lines.empty() ? "the file has no functions, or #if leaves them out"
                                  : fmt::format("the nearest is at line {}; {}", nearest->first,
                                                scope_hint(editor, nearest->second))};
}

// Returns what is wrong with the expression, or "".
std::string insert_at(ProbeEditor& editor, const Place& place, std::size_t token, const std::string& name,
                      const std::string& code) {
    try {
        const Tokens tokens(code);
        const Expression expression = parse_expression(tokens, editor.syntax, place.position);
        if (expression.has_side_effects) return "it may change a variable, and so the picture";
        const auto calls = editor.probes_of(token, name, expression.type, '(' + tokens.joined(0, tokens.size()) + ')');
        if (calls.empty())
            return "it holds no numbers that can be listed; give an element, or a call such as texture()";
        (editor.*place.insert)(*place.statement, ' ' + join(calls, "; ") + "; ");
        return {};
    } catch (const SyntaxError& error) {
        return error.message;
    }
}

}  // namespace

bool Watch::names(const std::string& path) const {
    const std::string whole = absolute_normal(path), end = Path(file).lexically_normal();
    return whole.ends_with('/' + end) || resolved(path) == resolved(file);
}

void add_watch_probes(ProbeEditor& editor, Watch& watch, const ShaderToProbe& shader) {
    std::set<std::string> files;
    for (const FileData& file : editor.text.files())
        if (watch.names(file.name)) files.insert(file.name);
    if (files.empty()) return;
    if (!watch.refusal) watch.refusal = no_statement_error(editor, watch, *files.begin());

    // A file may be included more than once.
    for (std::size_t token = 0; token < editor.tokens.size(); ++token) {
        const int line = editor.line_of(token);
        const std::optional<FilePosition> where =
            token == 0 || editor.line_of(token - 1) != line ? editor.position_of(token) : std::nullopt;
        if (!where || where->line != watch.line || !files.contains(where->file)) continue;
        const std::vector<Place> places = PlaceFinder(editor, line).find();
        if (places.empty()) continue;
        const std::string code = shader.expand(line, watch.expression);
        std::string problem;
        for (const Place& place : places) {
            const std::string own = insert_at(editor, place, token, watch.expression, code);
            if (problem.empty() || own.empty())
                std::tie(problem, watch.scope) = std::pair(own, scope_hint(editor, place.position));
            if (own.empty()) break;
        }
        if (problem.empty()) {
            watch.stages.insert(shader.dialect.stage);
            watch.files.insert(where->file);
        } else {
            watch.refusal = editor.text.error_at(
                line, fmt::format("cannot show {}: {}", in_quotes(watch.expression), problem), watch.scope);
        }
    }
}

}  // namespace tintype::glsl
