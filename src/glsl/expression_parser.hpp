#pragma once

#include "glsl/syntax.hpp"

namespace tintype::glsl {

// Reads expressions by the grammar of GLSL 4.60, chapter 9. It throws SyntaxError.
class ExpressionParser {
public:
    // With a `position`, names mean what they do there, and must be in scope. Otherwise they go by their own place.
    ExpressionParser(const Tokens& tokens, const Syntax& syntax, std::optional<std::size_t> position = {})
        : tokens_(tokens), syntax_(syntax), position_(position) {}

    Expression expression();
    Expression assignment();  // An expression without a comma at its top.

    std::size_t next = 0;
    bool changes_globals = false;  // Set by any expression that does.

    bool take(std::string_view token);
    void expect(std::string_view token);
    [[noreturn]] void fail(std::string message) const { throw SyntaxError{next, std::move(message)}; }

    // Bounds the recursion, for as long as it exists.
    class Nesting {
    public:
        explicit Nesting(ExpressionParser& parser);
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { --parser_.depth_; }

    private:
        ExpressionParser& parser_;
    };

private:
    Expression binary(int least_precedence);
    Expression unary();
    Expression postfix(Expression base);
    Expression primary();
    Expression call(std::size_t first, std::string_view function, std::vector<Expression> arguments = {});
    Expression node(Expression::Kind kind, std::size_t first, std::string_view word, std::vector<Expression> operands);
    Expression changing(Expression change);
    const Variable* variable(const Expression& name) const {
        return syntax_.find(name.word, position_.value_or(name.first));
    }

    const Tokens& tokens_;
    const Syntax& syntax_;
    std::optional<std::size_t> position_;
    int depth_ = 0;
};

}  // namespace tintype::glsl
