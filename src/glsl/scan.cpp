#include "glsl/scan.hpp"

#include "glsl/integer_expression.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tintype::glsl {
namespace {

class DeclarationFinder {
public:
    explicit DeclarationFinder(std::string_view text) : tokens_(text) {}

    std::vector<Declaration> find() {
        for (std::size_t i = 0; i < tokens_.size();) i = read_statement(i, {});
        return std::move(found_);
    }

private:
    std::size_t read_statement(std::size_t i, const std::string& owner) {
        Declaration declaration{.owner = owner, .start = tokens_.start(i)};
        std::vector<std::size_t> words;
        for (; tokens_.is_word(i) || tokens_[i] == "["; i = tokens_.after(i)) {
            if (tokens_[i] == "layout" || (tokens_[i] == "subroutine" && tokens_[i + 1] == "(")) {
                declaration.layout += tokens_.joined(i, tokens_.after(i + 1));
                ++i;
            } else if (tokens_.is_word(i)) {
                words.push_back(i);
            }
        }
        if (words.size() < 2 || tokens_[words[0]] == "precision") return std::max(tokens_.after(i), i + 1);

        for (std::size_t k = 0; k + 2 < words.size(); ++k) declaration.qualifiers.emplace_back(tokens_[words[k]]);
        declaration.type = tokens_[words[words.size() - 2]];
        declaration.type_start = tokens_.start(words[words.size() - 2]);
        declaration.name = tokens_[words.back()];
        declaration.is_function = tokens_[i] == "(";
        if (declaration.is_function) {
            found_.push_back(declaration);
            return tokens_.after(tokens_.after(i));  // Its parameters, then its body or ";".
        }
        if (tokens_[i] == "{" && owner.empty()) {
            found_.emplace_back(declaration).is_block = true;
            const std::size_t end = tokens_.after(i);
            for (++i; i + 1 < end;) i = read_statement(i, declaration.name);
            if (!tokens_.is_word(end)) return end + 1;
            declaration.qualifiers.push_back(std::exchange(declaration.type, declaration.name));
            declaration.name = tokens_[end];
            i = end + 1;
        }
        return read_declarators(i, declaration);
    }

    // `i` is just after the first name.
    std::size_t read_declarators(std::size_t i, Declaration declaration) {
        while (true) {
            while (tokens_[i] == "[") i = tokens_.after(i);
            declaration.is_initialised = tokens_[i] == "=";
            found_.push_back(declaration);
            i = tokens_.item_end(i);
            if (tokens_[i] != ",") return i + 1;
            declaration.name = tokens_[i + 1];
            i += 2;
        }
    }

    Tokens tokens_;
    std::vector<Declaration> found_;
};

// `function` is the one whose argument list holds the use, if any.
Access access_at(const Tokens& tokens, std::size_t i, std::string_view function, bool is_own_function) {
    std::size_t next = i + 1;
    while (tokens[next] == "[" || tokens[next] == ".") {
        if (tokens[next + 1] == "length" && tokens[next + 2] == "(") return {};
        next = tokens[next] == "." ? next + 2 : tokens.after(next);
    }
    std::size_t first = i;
    while (tokens[first - 1] == ".") first -= 2;
    const std::string_view before = tokens[first - 1], after = tokens[next];
    if (after == "=") return {.writes = true};
    const bool is_comparison = after == "==" || after == "!=" || after == "<=" || after == ">=";
    if ((after.ends_with('=') && !is_comparison) || after == "++" || after == "--" || before == "++" || before == "--")
        return {true, true};
    if (after != "," && after != ")") return {.reads = true};
    if (before == "(" && function == "imageSize") return {};
    if (before == "(" && function == "imageStore") return {.writes = true};
    return {true, is_own_function || (is_atomic_function(function) && before != ",")};
}

}  // namespace

bool Declaration::has(std::string_view qualifier) const {
    return std::ranges::count(qualifiers, qualifier) > 0;
}

std::vector<Declaration> find_declarations(std::string_view text) {
    return DeclarationFinder(text).find();
}

Access access_to(std::string_view text, const std::string& name) {
    const Tokens tokens(text);
    std::set<std::string_view> may_write;  // Functions with an output parameter, or one that takes an image.
    std::vector<std::pair<std::size_t, std::string_view>> calls;
    Access access;
    std::size_t body_end = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        while (!calls.empty() && calls.back().first <= i) calls.pop_back();
        const std::string_view token = tokens[i], function = calls.empty() ? "" : calls.back().second;
        if (token == "(") calls.emplace_back(tokens.after(i), tokens[i - 1]);
        if (i >= body_end && token == "{" && tokens[i - 1] == ")") body_end = tokens.after(i);
        if (i >= body_end && (token == "out" || token == "inout" || token.find("image") <= 1))
            may_write.insert(function);
        if (i >= body_end || token != name) continue;
        const Access here = access_at(tokens, i, function, !function.empty() && may_write.contains(function));
        access = {access.reads || here.reads, access.writes || here.writes};
    }
    return access;
}

bool depends_on_order(std::string_view text) {
    const Tokens tokens(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i + 1] != "(" || !is_atomic_function(tokens[i])) continue;
        // SPIRV-Cross gives every result a name.
        const std::string_view before = tokens[i - 1];
        const bool is_named_in_vain = before == "=" && tokens.is_word(i - 3) && count_word(text, tokens[i - 2]) == 1;
        const bool is_statement =
            before == ";" || before == "{" || before == "}" || before == ")" || before == "else" || is_named_in_vain;
        if (!is_statement || tokens[tokens.after(i + 1)] != ";" || tokens[i].find("Exchange") != std::string::npos ||
            tokens[i].find("CompSwap") != std::string::npos)
            return true;
    }
    return false;
}

std::vector<int> indices_of(std::string_view text, std::string_view array) {
    std::set<int> indices;
    const Tokens tokens(has_word(text, array) ? text : "");
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] != array || tokens[i + 1] != "[" || tokens[i - 1] == "float") continue;
        const std::array index{tokens[i + 2]};
        const auto value = evaluate_integer(index, [](std::string_view) { return std::nullopt; });
        indices.insert(value && tokens[i + 3] == "]" ? int(*value) : -1);
    }
    return {indices.begin(), indices.end()};
}

}  // namespace tintype::glsl
