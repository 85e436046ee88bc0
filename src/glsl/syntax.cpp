#include "glsl/syntax.hpp"

#include "base/text.hpp"
#include "glsl/expression_parser.hpp"
#include "glsl/integer_expression.hpp"

#include <algorithm>
#include <ranges>

namespace tintype::glsl {
namespace {

using StatementKind = Statement::Kind;

// Reads declarations and statements, and keeps track of the scopes.
class Parser {
public:
    explicit Parser(const Tokens& tokens) : tokens_(tokens), reader_(tokens, syntax_), next_(reader_.next) {}

    Syntax run() {
        while (next_ < tokens_.size()) {
            Statement global;
            declaration(global);
            for (Declarator& declarator : global.declarators)
                if (declarator.initialiser) syntax_.initialised_globals.push_back(std::move(declarator));
        }
        return std::move(syntax_);
    }

private:
    // The qualifiers and the type with which a declaration starts.
    struct Specifier {
        Type type{};
        bool is_constant = false;
        bool is_output = false;
        bool is_block = false;
    };

    // They go before those that the type has.
    void read_sizes(Type& type) {
        for (auto at = type.sizes.begin(); tokens_[next_] == "["; next_ = tokens_.after(next_))
            at = type.sizes.insert(at, syntax_.integer_at(tokens_, next_ + 1, tokens_.after(next_) - 1)) + 1;
    }

    std::size_t after_sizes(std::size_t i) const {
        while (tokens_[i] == "[") i = tokens_.after(i);
        return i;
    }

    // Qualifiers differ between versions, so they are told by their place: the last two words are the type and the
    // name.
    Specifier specifier() {
        Specifier result;
        while (tokens_.is_word(next_)) {
            const std::string_view word = tokens_[next_++];
            result.is_constant = result.is_constant || word == "const";
            result.is_output = result.is_output || word == "out" || word == "inout";
            if (tokens_[next_] == "(" && (word == "layout" || word == "subroutine")) {
                next_ = tokens_.after(next_);
            } else if (tokens_[next_] == "{") {
                result.is_block = word != "struct" && tokens_[next_ - 2] != "struct";
                result.type = {word};
                syntax_.structs[word] = members();
                break;
            } else if (const std::size_t name = after_sizes(next_);
                       tokens_[next_ + 1] != "{" && tokens_[next_] != "layout" &&
                       (name > next_ || !tokens_.is_word(name) || !tokens_.is_word(after_sizes(name + 1)))) {
                result.type = {word};
                break;
            }
        }
        read_sizes(result.type);
        return result;
    }

    std::vector<Variable> members() {
        const ExpressionParser::Nesting nesting(reader_);
        std::vector<Variable> found;
        for (reader_.expect("{"); !reader_.take("}"); reader_.expect(";")) {
            const Specifier start = specifier();
            while (tokens_.is_word(next_)) {
                found.push_back(named_variable(start));
                reader_.take(",");
            }
        }
        return found;
    }

    Variable named_variable(const Specifier& start) {
        Variable variable{.name = tokens_[next_], .type = start.type, .token = next_, .is_constant = start.is_constant};
        ++next_;
        read_sizes(variable.type);
        return variable;
    }

    // A name is in scope from the end of its declarator.
    Variable declare(Variable variable) {
        variable.scope_start = next_;
        variable.is_global = !is_in_function_;
        if (is_in_function_) locals_.emplace_back(variable.name, syntax_.variables[variable.name].size());
        return syntax_.variables[variable.name].emplace_back(std::move(variable));
    }

    void close_scope(std::size_t outer_locals) {
        for (; locals_.size() > outer_locals; locals_.pop_back())
            syntax_.variables[locals_.back().first][locals_.back().second].scope_end = next_;
    }

    Declarator declarator(const Specifier& start) {
        Variable variable = named_variable(start);
        if (!reader_.take("=")) return {declare(std::move(variable))};
        Expression value = reader_.assignment();
        // Since GLSL 4.20, `const` may also mean read-only.
        variable.is_constant = variable.is_constant && value.is_constant;
        if (variable.is_constant) variable.value = syntax_.integer_at(tokens_, value.first, value.last);
        if (!variable.type.sizes.empty() && !variable.type.sizes[0] &&
            (value.kind == Expression::Kind::list || !value.type.sizes.empty()))
            variable.type.sizes[0] =
                value.kind == Expression::Kind::list ? std::ssize(value.operands) : value.type.sizes[0];
        return {declare(std::move(variable)), std::move(value)};
    }

    void declaration(Statement& statement) {
        statement.kind = StatementKind::declaration;
        if (tokens_[next_] == "precision" ||
            (tokens_[next_] == "invariant" && !tokens_.is_word(after_sizes(next_ + 2))))
            while (next_ < tokens_.size() && tokens_[next_] != ";") ++next_;
        const std::size_t first = next_;
        const Specifier start = specifier();
        if (tokens_[next_ + 1] == "(") return function(first, start.type);
        if (start.is_block && !tokens_.is_word(next_))
            for (const Variable& member : syntax_.structs[start.type.name]) declare(member);
        while (tokens_.is_word(next_)) {
            statement.declarators.push_back(declarator(start));
            if (!reader_.take(",")) break;
        }
        reader_.expect(";");
    }

    void function(std::size_t first, const Type& result) {
        Function made{tokens_[next_], first, result};
        const bool is_pure_so_far =
            syntax_.results.try_emplace(made.name, result).second || syntax_.pure_functions.contains(made.name);
        if (const std::size_t end = tokens_.after(next_ + 1); tokens_[end] != "{" || is_in_function_) {
            next_ = end;
            return reader_.expect(";");
        }
        is_in_function_ = true;
        reader_.changes_globals = false;
        for (next_ += 2; !reader_.take(")");) {
            const Specifier start = specifier();
            if (tokens_.is_word(next_)) {
                Variable parameter = named_variable({start.type});
                parameter.is_output = start.is_output;
                made.parameters.push_back(declare(std::move(parameter)));
            }
            if (tokens_[next_] != ")") reader_.expect(",");
        }
        made.body = statement();
        close_scope(0);
        is_in_function_ = false;
        syntax_.pure_functions.erase(made.name);
        if (is_pure_so_far && !reader_.changes_globals && std::ranges::none_of(made.parameters, &Variable::is_output))
            syntax_.pure_functions.insert(made.name);
        syntax_.functions.push_back(std::move(made));
    }

    bool starts_declaration() const {
        return tokens_[next_] == "struct" || (tokens_.is_word(next_) && tokens_.is_word(after_sizes(next_ + 1)));
    }

    void condition(Statement& statement) {
        if (starts_declaration())
            statement.expression = declarator(specifier()).initialiser;
        else if (tokens_[next_] != ";")
            statement.expression = reader_.expression();
    }

    void condition_in_brackets(Statement& statement) {
        reader_.expect("(");
        condition(statement);
        reader_.expect(")");
    }

    void loop(Statement& made, std::string_view keyword) {
        made.kind = StatementKind::loop;
        if (keyword == "while") condition_in_brackets(made);
        if (keyword == "for") {
            reader_.expect("(");
            made.start.push_back(statement());
            condition(made);
            reader_.expect(";");
            if (tokens_[next_] != ")") made.step = reader_.expression();
            reader_.expect(")");
        }
        made.children.push_back(statement());
        if (keyword != "do") return;
        reader_.expect("while");
        condition_in_brackets(made);
        reader_.expect(";");
    }

    // Whether the word is this keyword. Those of `switch` were plain names before GLSL 1.30.
    bool take_keyword(std::string_view keyword) {
        return tokens_[next_] == keyword && syntax_.find(keyword, next_) == nullptr && reader_.take(keyword);
    }

    Statement statement() {
        const ExpressionParser::Nesting nesting(reader_);
        Statement made{.first = next_};
        while (tokens_[next_] == "[") next_ = tokens_.after(next_);  // An attribute, such as [[unroll]].
        const std::string_view word = tokens_[next_];
        const std::size_t outer_locals = locals_.size();
        if (reader_.take("{")) {
            made.kind = StatementKind::block;
            while (!reader_.take("}")) made.children.push_back(statement());
        } else if (reader_.take("if") || take_keyword("switch")) {
            made.kind = StatementKind::selection;
            condition_in_brackets(made);
            made.children.push_back(statement());
            if (word == "if" && reader_.take("else")) made.children.push_back(statement());
        } else if (reader_.take("for") || reader_.take("while") || reader_.take("do")) {
            loop(made, word);
        } else if (take_keyword("case") || take_keyword("default")) {
            made.kind = StatementKind::label;
            if (word == "case") reader_.expression();
            reader_.expect(":");
        } else if (reader_.take("return") || reader_.take("break") || reader_.take("continue") ||
                   reader_.take("discard")) {
            made.kind = StatementKind::jump;
            reader_.changes_globals = reader_.changes_globals || word == "discard";
            if (tokens_[next_] != ";") made.expression = reader_.expression();
            reader_.expect(";");
        } else if (starts_declaration()) {
            declaration(made);
        } else if (!reader_.take(";")) {
            made.kind = StatementKind::expression;
            made.expression = reader_.expression();
            reader_.expect(";");
        }
        if (made.kind != StatementKind::declaration) close_scope(outer_locals);
        made.last = next_;
        return made;
    }

    const Tokens& tokens_;
    Syntax syntax_;
    ExpressionParser reader_;
    std::size_t& next_;
    std::vector<std::pair<std::string_view, std::size_t>> locals_;  // In the open scopes, as places in `variables`.
    bool is_in_function_ = false;
};

}  // namespace

const Variable* Syntax::find(std::string_view name, std::size_t token) const {
    const auto named = variables.find(name);
    if (named == variables.end()) return nullptr;
    for (const auto& variable : std::views::reverse(named->second))
        if (variable.scope_start <= token && token < variable.scope_end) return &variable;
    return nullptr;
}

std::optional<std::int64_t> Syntax::integer_at(const Tokens& tokens, std::size_t first, std::size_t last) const {
    return evaluate_integer(tokens.range(first, last), [&](std::string_view name) {
        const Variable* variable = find(name, first);
        return variable != nullptr ? variable->value : std::nullopt;
    });
}

Syntax parse(const Tokens& tokens) {
    return Parser(tokens).run();
}

Expression parse_expression(const Tokens& tokens, const Syntax& syntax, std::size_t position) {
    ExpressionParser parser(tokens, syntax, position);
    Expression expression = parser.expression();
    if (parser.next < tokens.size()) parser.fail("unexpected " + in_quotes(tokens[parser.next]));
    return expression;
}

}  // namespace tintype::glsl
