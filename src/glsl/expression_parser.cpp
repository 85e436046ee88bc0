#include "glsl/expression_parser.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tintype::glsl {
namespace {

using ExpressionKind = Expression::Kind;

bool is_built_in_with_side_effects(std::string_view function) {
    return is_atomic_function(function) ||
           std::ranges::any_of(
               std::to_array<const char*>({"imageStore", "Emit", "EndPrimitive", "EndStream", "barrier", "modf",
                                           "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"}),
               [&](const char* start) { return function.starts_with(start); });
}

// An initialiser list would copy the trees.
template <class... Operands>
std::vector<Expression> moved(Operands... operands) {
    std::vector<Expression> list;
    (list.push_back(std::move(operands)), ...);
    return list;
}

std::string too_deep() {
    return fmt::format("the code is nested past the limit of {} levels", limits::syntax_depth);
}

}  // namespace

ExpressionParser::Nesting::Nesting(ExpressionParser& parser) : parser_(parser) {
    if (++parser.depth_ > limits::syntax_depth) parser.fail(too_deep());
}

bool ExpressionParser::take(std::string_view token) {
    const bool is_next = tokens_[next] == token;
    next += is_next ? 1 : 0;
    return is_next;
}

void ExpressionParser::expect(std::string_view token) {
    if (!take(token)) fail("expected " + in_quotes(token));
}

Expression ExpressionParser::node(ExpressionKind kind, std::size_t first, std::string_view word,
                                  std::vector<Expression> operands) {
    Expression made{kind, first, next, word, std::move(operands)};
    made.is_constant = std::ranges::all_of(made.operands, &Expression::is_constant);
    made.has_side_effects = std::ranges::any_of(made.operands, &Expression::has_side_effects);
    for (const Expression& operand : made.operands) made.height = std::max(made.height, operand.height + 1);
    if (made.height > limits::syntax_depth) fail(too_deep());
    return made;
}

// Its first operand is what it changes.
Expression ExpressionParser::changing(Expression change) {
    const Expression* root = change.operands.data();
    while (!root->operands.empty()) root = root->operands.data();
    const Variable* changed = variable(*root);
    changes_globals = changes_globals || changed == nullptr || changed->is_global || changed->is_output;
    change.type = change.operands[0].type;
    change.has_side_effects = true;
    return change;
}

Expression ExpressionParser::expression() {
    const std::size_t first = next;
    Expression left = assignment();
    while (take(",")) {
        left = node(ExpressionKind::binary, first, ",", moved(std::move(left), assignment()));
        left.type = left.operands[1].type;
    }
    return left;
}

Expression ExpressionParser::assignment() {
    const Nesting nesting(*this);
    const std::size_t first = next;
    Expression left = binary(1);
    if (take("?")) {
        Expression chosen = expression();
        expect(":");
        Expression choice =
            node(ExpressionKind::conditional, first, "?", moved(std::move(left), std::move(chosen), assignment()));
        choice.type = choice.operands[1].type;
        return choice;
    }
    const std::string_view op = tokens_[next];
    if (!op.ends_with('=')) return left;
    ++next;
    return changing(node(ExpressionKind::assignment, first, op, moved(std::move(left), assignment())));
}

Expression ExpressionParser::binary(int least_precedence) {
    const std::size_t first = next;
    Expression left = unary();
    while (binary_precedence(tokens_[next]) >= least_precedence) {
        const std::string_view op = tokens_[next++];
        left = node(ExpressionKind::binary, first, op, moved(std::move(left), binary(binary_precedence(op) + 1)));
    }
    return left;
}

Expression ExpressionParser::unary() {
    const std::size_t first = next;
    const std::string_view op = tokens_[next];
    if (op != "++" && op != "--" && op != "+" && op != "-" && op != "!" && op != "~") return postfix(primary());
    const Nesting nesting(*this);
    ++next;
    Expression made = node(ExpressionKind::prefix, first, op, moved(unary()));
    return op.size() == 2 ? changing(std::move(made)) : std::move(made);
}

Expression ExpressionParser::postfix(Expression base) {
    const std::size_t first = base.first;
    while (true) {
        const std::string_view op = tokens_[next];
        Type type = base.type;
        if (take("++") || take("--")) {
            base = changing(node(ExpressionKind::postfix, first, op, moved(std::move(base))));
        } else if (take("[")) {
            Expression index = expression();
            expect("]");
            base = node(ExpressionKind::index, first, op, moved(std::move(base), std::move(index)));
            if (!type.sizes.empty()) base.type = {type.name, {type.sizes.begin() + 1, type.sizes.end()}};
        } else if (op == "." && tokens_[next + 2] == "(") {
            next += 2;  // length(), which does not evaluate its array.
            expect("(");
            expect(")");
            base = node(ExpressionKind::literal, first, {}, {});
        } else if (take(".")) {
            if (!tokens_.is_word(next)) fail("expected a member's name");
            const std::string_view name = tokens_[next++];
            base = node(ExpressionKind::member, first, name, moved(std::move(base)));
            if (const auto owner = syntax_.structs.find(type.name); owner != syntax_.structs.end())
                for (const Variable& member : owner->second)
                    if (member.name == name) base.type = member.type;
        } else if (op == "(") {
            base = call(first, {}, moved(std::move(base)));  // An element of an array of subroutines.
        } else {
            return base;
        }
    }
}

Expression ExpressionParser::call(std::size_t first, std::string_view function, std::vector<Expression> arguments) {
    expect("(");
    take("void");
    for (bool is_first = true; !take(")"); is_first = false) {
        if (!is_first) expect(",");
        arguments.push_back(assignment());
    }
    Expression made = node(ExpressionKind::call, first, function, std::move(arguments));
    const auto own = syntax_.results.find(function);
    const bool is_own = own != syntax_.results.end() || function.empty() || variable(made) != nullptr;
    if (own != syntax_.results.end()) made.type = own->second;
    if (syntax_.structs.contains(function)) made.type.name = function;
    if (tokens_[first + 1] == "[") made.type = {function, {std::ssize(made.operands)}};
    const bool has_side_effects =
        is_own ? !syntax_.pure_functions.contains(function) : is_built_in_with_side_effects(function);
    made.is_constant = made.is_constant && !is_own && !has_side_effects;
    made.has_side_effects = made.has_side_effects || has_side_effects;
    changes_globals = changes_globals || has_side_effects;
    return made;
}

Expression ExpressionParser::primary() {
    const std::size_t first = next;
    const std::string_view token = tokens_[next++];
    if (token == "(") {
        Expression inner = expression();
        expect(")");
        Expression group = node(ExpressionKind::group, first, {}, moved(std::move(inner)));
        group.type = group.operands[0].type;
        return group;
    }
    if (token == "{") {
        std::vector<Expression> items;
        do {
            if (tokens_[next] != "}") items.push_back(assignment());
        } while (take(","));
        expect("}");
        return node(ExpressionKind::list, first, {}, std::move(items));
    }
    const bool is_literal = token == "true" || token == "false" || token.starts_with('"') ||
                            (!is_identifier(token) && token.find_first_of("0123456789") <= 1);
    if (is_literal) return node(ExpressionKind::literal, first, token, {});
    if (!is_identifier(token)) throw SyntaxError{first, "expected an expression"};

    Expression name = node(ExpressionKind::name, first, token, {});
    const Variable* known = variable(name);
    if (known == nullptr && (is_basic_type(token) || syntax_.structs.contains(token)))
        while (tokens_[next] == "[") next = tokens_.after(next);
    if (tokens_[next] == "(") return call(first, token);
    if (known == nullptr && position_ && !token.starts_with("gl_"))
        throw SyntaxError{first, in_quotes(token) + " is not in scope"};
    name.is_constant =
        known != nullptr ? known->is_constant : token.starts_with("gl_Max") || token == "gl_WorkGroupSize";
    if (known != nullptr) name.type = known->type;
    return name;
}

}  // namespace tintype::glsl
