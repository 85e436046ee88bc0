#pragma once

#include "glsl/stage.hpp"
#include "glsl/syntax.hpp"
#include "glsl/text.hpp"

namespace tintype::glsl {

// A place where an instrumented shader reports. Sites are numbered from 1.
struct Site {
    FilePosition where{};
    std::string expression{};  // What its value is of. For coverage, a function's name at the function's own site.
    std::size_t first = 0;     // For an operation, its tokens.
    std::size_t last = 0;
    bool is_read = false;  // The operation reads a texture or an image, so it makes nothing itself.
    Stage stage = Stage::vertex;
    std::optional<std::pair<int, int>> branch{};  // For coverage: which decision of its line, and which outcome.

    bool is_operation() const { return last != 0; }
    // One operation of a file may be compiled into many programs.
    bool is_same_operation(const Site& other) const {
        return where.line == other.where.line && expression == other.expression && where.file == other.where.file;
    }
};

// Collects what is inserted into a parsed shader. Every line keeps its number.
class ProbeEditor {
public:
    // New sites are appended to `sites`. Throws bad input if the text cannot be parsed.
    ProbeEditor(const Text& source, Stage stage, std::vector<Site>& sites);

    const Text& text;  // Preprocessed.
    const Tokens tokens;
    const Syntax syntax;

    int line_of(std::size_t token) const;  // In `text`.
    std::optional<FilePosition> position_of(std::size_t token) const { return text.users_position(line_of(token)); }
    std::string spelling(const Expression& expression) const {
        return tokens.joined(expression.first, expression.last);
    }

    // Returns its number, or 0 if the token is not in a user's file.
    int add_site(std::size_t token, Site site);

    // Edits nest by their tokens. Of those with the same tokens, the first is the outermost.
    void wrap(std::size_t first, std::size_t last, std::string before, std::string after);

    // Reports the value of the expression where it is evaluated. It is first converted to `type`, if there is one.
    void probe(const Expression& expression, int site, std::string_view type = {});

    // Calls that report a variable: one for each member and element, up to a limit. Samplers and the like have none.
    std::vector<std::string> probes_of(std::size_t token, const std::string& name, const Type& type,
                                       const std::string& code = {});

    // These keep it one statement where it must be.
    void insert_before(const Statement& statement, const std::string& statements);
    void insert_after(const Statement& statement, const std::string& statements);
    void insert_at_start(const Statement& body, const std::string& statements);
    void insert_at_end(const Statement& body, const std::string& statements);

    // Visits the statements of a function in the order of the text, but not what starts a `for` loop.
    static void for_each_statement(const Statement& statement, const std::function<void(const Statement&)>& visit);

    std::string edited() const;

private:
    struct Edit {
        std::size_t first;
        std::size_t last;
        std::string before;
        std::string after;
    };

    void add_probes(std::size_t token, const std::string& name, const std::string& code, Type type,
                    std::vector<std::string>& calls, int depth);
    Edit& edit_around(const Statement& statement);

    Stage stage_;
    std::vector<Site>& sites_;
    std::vector<std::size_t> line_starts_;
    std::vector<Edit> edits_;
    std::map<std::size_t, std::string> after_braces_;   // By the token of a block's opening brace.
    std::map<std::size_t, std::string> before_braces_;  // By that of its closing one.
    std::map<const Statement*, std::size_t> statement_edits_;
    std::set<const Statement*> lone_statements_;  // Bodies that have no braces yet.
};

}  // namespace tintype::glsl
