#include "gl/glsl_scan.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace tintype::gl {
namespace {

bool is_identifier_char(char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
    for (std::size_t at = text.find(word, from); at != std::string_view::npos && !word.empty();
         at = text.find(word, at + 1))
        if ((at == 0 || !is_identifier_char(text[at - 1])) &&
            (at + word.size() == text.size() || !is_identifier_char(text[at + word.size()])))
            return at;
    return std::string_view::npos;
}

// Splits GLSL into words and single symbols, skipping preprocessor lines. An index out of range gives "".
class Tokens {
public:
    explicit Tokens(std::string_view text) : text_(text) {
        for (std::size_t at = 0; at < text.size();) {
            std::size_t end = at + 1;
            while (is_identifier_char(text[at]) && end < text.size() && is_identifier_char(text[end])) ++end;
            while (text[at] == '#' && end < text.size() && (text[end] != '\n' || text[end - 1] == '\\')) ++end;
            if (text[at] != '#' && text[at] != '\\' && std::isspace(static_cast<unsigned char>(text[at])) == 0)
                tokens_.push_back(text.substr(at, end - at));
            at = end;
        }
    }

    std::size_t size() const { return tokens_.size(); }
    std::string_view operator[](std::size_t i) const { return i < size() ? tokens_[i] : ""; }
    bool is_word(std::size_t i) const { return i < size() && is_identifier_char(tokens_[i][0]); }
    std::size_t offset(std::size_t i) const { return i < size() ? tokens_[i].data() - text_.data() : text_.size(); }

    // The token after this one, or after the whole group that it opens.
    std::size_t after(std::size_t i) const {
        for (int depth = 0; i < size();) {
            const char symbol = tokens_[i++][0];
            depth += symbol == '(' || symbol == '[' || symbol == '{'   ? 1
                     : symbol == ')' || symbol == ']' || symbol == '}' ? -1
                                                                       : 0;
            if (depth <= 0) break;
        }
        return i;
    }

    // The "," or ";" that ends a declarator, or the bracket that closes around it.
    std::size_t declarator_end(std::size_t i) const {
        while (i < size() && std::string_view(",;)}").find(tokens_[i][0]) == std::string_view::npos) i = after(i);
        return i;
    }

private:
    std::string_view text_;
    std::vector<std::string_view> tokens_;
};

class DeclarationFinder {
public:
    explicit DeclarationFinder(std::string_view text) : text_(text), tokens_(text) {}

    std::vector<Declaration> find() {
        for (std::size_t i = 0; i < tokens_.size();) i = read_statement(i, false);
        return std::move(found_);
    }

private:
    std::size_t read_statement(std::size_t i, bool is_member) {
        Declaration declaration{.start = tokens_.offset(i), .is_member = is_member};
        std::vector<std::size_t> words;
        for (; tokens_.is_word(i) || tokens_[i] == "["; i = tokens_.after(i)) {
            if (tokens_[i] == "layout" || (tokens_[i] == "subroutine" && tokens_[i + 1] == "(")) {
                const std::size_t start = tokens_.offset(i++);
                declaration.layout = text_.substr(start, tokens_.offset(tokens_.after(i)) - start);
            } else if (tokens_.is_word(i)) {
                words.push_back(i);
            }
        }
        if (words.size() < 2 || tokens_[words[0]] == "precision") return std::max(tokens_.after(i), i + 1);

        for (std::size_t k = 0; k + 2 < words.size(); ++k) declaration.qualifiers.emplace_back(tokens_[words[k]]);
        declaration.type = tokens_[words[words.size() - 2]];
        declaration.type_start = tokens_.offset(words[words.size() - 2]);
        declaration.name = tokens_[words.back()];
        declaration.is_function = tokens_[i] == "(";
        if (declaration.is_function) {
            found_.push_back(declaration);
            return tokens_.after(tokens_.after(i));  // Its parameters, then its body or ";".
        }
        if (tokens_[i] == "{" && !is_member) {
            found_.push_back(declaration);
            const std::size_t end = tokens_.after(i);
            for (++i; i + 1 < end;) i = read_statement(i, true);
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
            i = tokens_.declarator_end(i);
            if (tokens_[i] != ",") return i + 1;
            declaration.name = tokens_[i + 1];
            i += 2;
        }
    }

    std::string_view text_;
    Tokens tokens_;
    std::vector<Declaration> found_;
};

bool is_basic_type(std::string_view word) {
    if (word.size() == 5 && std::string_view("iub").find(word[0]) != std::string_view::npos && word[1] == 'v')
        word.remove_prefix(1);
    const bool is_sized = word.size() >= 4 && word[3] >= '2' && word[3] <= '4' &&
                          (word.size() == 4 || (word.size() == 6 && word[4] == 'x'));
    return word == "float" || word == "int" || word == "uint" || word == "bool" ||
           (is_sized && (word.starts_with("vec") || word.starts_with("mat")));
}

bool is_precision(std::string_view word) {
    return word == "highp" || word == "mediump" || word == "lowp";
}

using Insertions = std::map<std::size_t, std::string>;

// `type` is the token of a declaration's type.
void zero_declarators(const Tokens& tokens, std::size_t type, Insertions& insertions) {
    for (std::size_t name = type + 1; tokens.is_word(name);) {
        if (tokens[name + 1] == "," || tokens[name + 1] == ";")
            insertions[tokens.offset(name + 1)] = " = " + std::string(tokens[type]) + "(0)";
        const std::size_t end = tokens.declarator_end(name);
        name = tokens[end] == "," ? end + 1 : tokens.size();
    }
}

// `open` is the "(" of a function's parameters.
void zero_out_parameters(const Tokens& tokens, std::size_t open, Insertions& insertions) {
    const std::size_t body = tokens.after(open);
    for (std::size_t i = open; i < body && tokens[body] == "{"; ++i) {
        const std::size_t type = i + (is_precision(tokens[i + 1]) ? 2 : 1);
        if (tokens[i] != "out" || tokens[i - 1] == "in") continue;
        if (is_basic_type(tokens[type]) && tokens.is_word(type + 1) && tokens[type + 2] != "[")
            insertions[tokens.offset(body) + 1]
                .append(tokens[type + 1])
                .append(" = ")
                .append(tokens[type])
                .append("(0);");
        // Makes it `inout`, so that it starts as the caller's variable, which the driver has zeroed.
        else
            insertions[tokens.offset(i)] = "in";
    }
}

}  // namespace

int count_word(std::string_view text, std::string_view word) {
    int count = 0;
    for (std::size_t at = find_word(text, word, 0); at != std::string_view::npos; at = find_word(text, word, at + 1))
        ++count;
    return count;
}

std::string replace_word(std::string_view text, std::string_view word, std::string_view replacement) {
    std::string result;
    std::size_t copied = 0;
    for (std::size_t at = find_word(text, word, 0); at != std::string_view::npos; at = find_word(text, word, copied)) {
        result.append(text.substr(copied, at - copied)).append(replacement);
        copied = at + word.size();
    }
    return result.append(text.substr(copied));
}

bool Declaration::has(std::string_view qualifier) const {
    return std::ranges::count(qualifiers, qualifier) > 0;
}

std::vector<Declaration> find_declarations(std::string_view text) {
    return DeclarationFinder(text).find();
}

std::string with_zeroed_variables(std::string_view text) {
    const Tokens tokens(text);
    Insertions insertions;
    std::size_t body_end = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool is_global = i >= body_end;
        const std::string_view before = tokens[i - (is_precision(tokens[i - 1]) ? 2 : 1)];
        if (tokens[i] == "{" &&
            (tokens[i - 1] == "struct" || tokens[i - 2] == "struct" || (is_global && tokens[i - 1] != ")")))
            i = tokens.after(i) - 1;  // Members cannot have initialisers.
        else if (tokens[i] == "{" && is_global)
            body_end = tokens.after(i);
        else if (tokens[i] == "(" && is_global)
            zero_out_parameters(tokens, i, insertions);
        else if (is_basic_type(tokens[i]) && (before.empty() || before == ";" || before == "{" || before == "}" ||
                                              (before == "(" && tokens[i - 2] == "for")))
            zero_declarators(tokens, i, insertions);
    }
    std::string result;
    std::size_t copied = 0;
    for (const auto& [offset, inserted] : insertions) {
        result.append(text.substr(copied, offset - copied)).append(inserted);
        copied = offset;
    }
    return result.append(text.substr(copied));
}

}  // namespace tintype::gl
