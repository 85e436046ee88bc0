#pragma once

#include "glsl/tokens.hpp"

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>

// The syntax tree of preprocessed GLSL. A node covers the tokens from `first` up to but not including `last`.
namespace tintype::glsl {

struct Type {
    // Empty for what an operator, a swizzle or a built-in gives. That is always a number, a vector or a matrix.
    std::string_view name{};
    std::vector<std::optional<std::int64_t>> sizes{};  // For an array, the outermost first, where they are known.

    bool is_basic() const { return sizes.empty() && (name.empty() || is_basic_type(name)); }
};

struct Variable {
    std::string_view name{};
    Type type{};
    std::size_t token = 0;  // Of its name.
    std::size_t scope_start = 0;
    std::size_t scope_end = std::numeric_limits<std::size_t>::max();
    bool is_constant = false;
    bool is_global = false;
    bool is_output = false;               // An `out` or `inout` parameter.
    std::optional<std::int64_t> value{};  // Of a constant integer.
};

struct Expression {
    enum class Kind {
        name,
        literal,
        group,
        list,
        call,
        member,
        index,
        prefix,
        postfix,
        binary,
        assignment,
        conditional
    };

    Kind kind = Kind::literal;
    std::size_t first = 0;
    std::size_t last = 0;
    std::string_view word{};  // The name, the function, the member or the operator.
    std::vector<Expression> operands{};
    Type type{};
    bool is_constant = false;
    bool has_side_effects = false;
    int height = 0;

    // A variable, or a member or element of one.
    bool is_path() const {
        return kind == Kind::name || ((kind == Kind::member || kind == Kind::index) && operands[0].is_path());
    }
};

struct Declarator {
    Variable variable;
    std::optional<Expression> initialiser{};
};

struct Statement {
    // A selection is `if` or `switch`, and a label is `case` or `default`.
    enum class Kind { empty, block, declaration, expression, selection, loop, jump, label };

    Kind kind = Kind::empty;
    std::size_t first = 0;
    std::size_t last = 0;
    std::optional<Expression> expression{};  // Itself, the condition, or what is returned.
    std::optional<Expression> step{};        // Of a `for` loop.
    std::vector<Declarator> declarators{};
    std::vector<Statement> start{};     // What a `for` loop starts with.
    std::vector<Statement> children{};  // A block's statements, the branches of an `if`, or a body.
};

struct Function {
    std::string_view name{};
    std::size_t first = 0;
    Type result{};
    std::vector<Variable> parameters{};
    Statement body{};
};

struct Syntax {
    std::vector<Function> functions{};
    std::vector<Declarator> initialised_globals{};
    std::map<std::string_view, std::vector<Variable>> variables{};  // By name, in the order of their declarations.
    std::map<std::string_view, std::vector<Variable>> structs{};    // The members of each struct and block.
    std::map<std::string_view, Type> results{};                     // Of the functions.
    std::set<std::string_view> pure_functions{};                    // Those that change nothing outside themselves.

    // The variable that the name means at this token, or null.
    const Variable* find(std::string_view name, std::size_t token) const;
    std::optional<std::int64_t> integer_at(const Tokens& tokens, std::size_t first, std::size_t last) const;
};

struct SyntaxError {
    std::size_t token;
    std::string message;
};

// Both throw SyntaxError. They accept all of GLSL's versions, and leave what only types can tell to the compiler.
Syntax parse(const Tokens& tokens);

// An expression of its own text, whose names mean what they do at `position` in `syntax`. They must all be in scope.
Expression parse_expression(const Tokens& tokens, const Syntax& syntax, std::size_t position);

}  // namespace tintype::glsl
