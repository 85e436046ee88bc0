#include "glsl/preprocess.hpp"

#include "base/limits.hpp"
#include "glsl/integer_expression.hpp"
#include "glsl/macros.hpp"
#include "glsl/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tintype::glsl {
namespace {

// Reads a text line by line. A line that ends with a backslash continues on the next.
class LineReader {
public:
    explicit LineReader(std::string_view text) : text_(text) {}

    bool is_done() const { return at_ >= text_.size(); }

    int line() const { return line_; }

    // Passes over lines that are no directives, without reading their tokens.
    void skip_code() {
        while (!is_done()) {
            const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
            if (line.find('#') != std::string_view::npos || line.ends_with('\\')) return;
            at_ += line.size() + 1;
            ++line_;
        }
    }

    PpTokens next_line(Macros& storage) {
        PpTokens tokens;
        bool follows_break = false;
        for (int spaces = 0; !is_done() && text_[at_] != '\n';) {
            if (text_[at_] == '\\' && text_.compare(at_, 2, "\\\n") == 0) {
                at_ += 2;
                ++line_;
                follows_break = true;
            } else if (std::isspace(static_cast<unsigned char>(text_[at_])) != 0) {
                ++at_;
                ++spaces;
            } else {
                const std::string_view token = text_.substr(at_, token_length(text_.substr(at_)));
                at_ += token.size();
                const bool may_continue = std::exchange(follows_break, false) && spaces == 0 && !tokens.empty();
                const std::string both = may_continue ? std::string(tokens.back().text).append(token) : "";
                if (may_continue && token_length(both) == both.size())
                    tokens.back().text = storage.keep(both);
                else
                    tokens.push_back({token, line_, std::exchange(spaces, 0)});
            }
        }
        ++at_;
        ++line_;
        return tokens;
    }

private:
    std::string_view text_;
    std::size_t at_ = 0;
    int line_ = 1;
};

std::string spelling(std::span<const PpToken> tokens) {
    std::string text;
    for (const PpToken& token : tokens) text.append(text.empty() ? 0 : token.spaces, ' ').append(token.text);
    return text;
}

class Preprocessor {
public:
    Preprocessor(const Text& text, const std::string& version, const CompilerMacros& is_compiler_macro)
        : text_(text), version_(version), is_compiler_macro_(is_compiler_macro) {
        predefine("__VERSION__", version.substr(0, 3));
        predefine("__FILE__", "0");
    }

    std::string run() {
        for (LineReader reader(text_.text()); !reader.is_done();) {
            const PpTokens tokens = reader.next_line(macros_);
            if (!tokens.empty() && tokens[0].text == "#")
                run_directive(tokens);
            else if (is_active())
                code_.insert(code_.end(), tokens.begin(), tokens.end());
            if (!is_active()) reader.skip_code();
        }
        if (!conditionals_.empty()) throw MacroError{conditionals_.back().line, "this conditional lacks its #endif"};
        write_code();
        output_.append(std::ranges::count(text_.text(), '\n') + 1 - output_line_, '\n');
        return std::move(output_);
    }

    std::string expand_after(int line, std::string_view expression) {
        for (LineReader reader(text_.text()); !reader.is_done() && reader.line() <= line;)
            if (const PpTokens tokens = reader.next_line(macros_); !tokens.empty() && tokens[0].text == "#")
                run_directive(tokens);
        std::string words;
        for (const PpToken& token : expanded(LineReader(expression).next_line(macros_)))
            words.append(token.text).append(" ");
        return words;
    }

private:
    struct Conditional {
        int line;
        bool is_active;
        bool is_decided;  // A branch has been taken, or the whole conditional is skipped.
        bool has_else = false;
    };

    bool is_active() const { return conditionals_.empty() || conditionals_.back().is_active; }

    void predefine(std::string name, std::string value) {
        macros_.define(std::array{PpToken{macros_.keep(std::move(name))}, PpToken{macros_.keep(std::move(value))}}, 0);
    }

    // The compiler is asked only about the names that the text uses.
    void define_compiler_macros(std::span<const PpToken> tokens) {
        for (const PpToken& token : tokens) {
            if (!token.text.starts_with("GL_") || !asked_.insert(token.text).second || macros_.is_defined(token.text))
                continue;
            const std::string name(token.text);
            const bool is_about_es = name == "GL_ES" || (name == "GL_FRAGMENT_PRECISION_HIGH" && is_es(version_));
            if (is_about_es ? is_es(version_) : is_compiler_macro_ && is_compiler_macro_(name)) predefine(name, "1");
        }
    }

    PpTokens expanded(const PpTokens& tokens) {
        define_compiler_macros(tokens);
        PpTokens result = macros_.expand(tokens);
        for (PpToken& token : result) {
            if (token.text != "__LINE__") continue;
            const auto known = line_numbers_.try_emplace(token.line).first;
            if (known->second.empty()) known->second = std::to_string(text_.error_at(token.line, {}).where.line);
            token.text = known->second;
        }
        return result;
    }

    void run_directive(const PpTokens& tokens) {
        if (tokens.size() == 1) return;
        const std::string_view name = tokens[1].text;
        const int line = tokens[0].line;
        const std::span<const PpToken> rest = std::span(tokens).subspan(2);
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            const bool holds = is_active() && condition(name, rest, line);
            conditionals_.push_back({line, holds, holds || !is_active()});
        } else if (name == "elif" || name == "else" || name == "endif") {
            continue_conditional(name, rest, line);
        } else if (!is_active()) {
            return;
        } else if (name == "define" || name == "undef") {
            write_code();
            if (name == "define") macros_.define(rest, line);
            if (name == "undef" && !rest.empty()) macros_.undefine(rest[0].text);
            define_compiler_macros(rest);
        } else if (name == "extension" || name == "pragma") {
            const std::string_view first = rest.empty() ? "" : rest[0].text;
            if (name == "extension" || first == "STDGL" || first == "optimize" || first == "debug")
                code_.push_back({macros_.keep(spelling(tokens)), line});
        } else {
            throw MacroError{line, name == "error" ? spelling(rest) : "unknown directive #" + printable(name)};
        }
    }

    void continue_conditional(std::string_view name, std::span<const PpToken> rest, int line) {
        if (conditionals_.empty()) throw MacroError{line, fmt::format("#{} without #if", name)};
        if (name == "endif") return conditionals_.pop_back();
        Conditional& open = conditionals_.back();
        if (open.has_else) throw MacroError{line, fmt::format("#{} after #else", name)};
        open.has_else = name == "else";
        open.is_active = !open.is_decided && (open.has_else || condition(name, rest, line));
        open.is_decided = open.is_decided || open.is_active;
    }

    bool condition(std::string_view directive, std::span<const PpToken> rest, int line) {
        define_compiler_macros(rest);
        if (directive.ends_with("def")) {
            if (rest.empty()) throw MacroError{line, fmt::format("#{} needs a name", directive)};
            return macros_.is_defined(rest[0].text) == (directive == "ifdef");
        }
        // The operand of `defined` is not expanded.
        PpTokens tokens(rest.begin(), rest.end());
        for (std::size_t i = 1; i < tokens.size(); ++i)
            tokens[i].is_final =
                tokens[i - 1].text == "defined" || (tokens[i - 1].text == "(" && tokens[i - 1].is_final);
        tokens = expanded(tokens);
        std::vector<std::string_view> words;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const bool is_tested = i > 0 && tokens[i].is_final && is_identifier(tokens[i].text);
            if (tokens[i].text == "defined") continue;
            words.push_back(!is_tested ? tokens[i].text : macros_.is_defined(tokens[i].text) ? "1" : "0");
        }
        const std::optional<std::int64_t> value = evaluate_integer(words, [](std::string_view) { return 0; });
        if (!value) throw MacroError{line, fmt::format("#{} needs an expression of whole numbers", directive)};
        return *value != 0;
    }

    void write_code() {
        for (const PpToken& token : expanded(std::exchange(code_, {}))) {
            if (token.line > output_line_) {
                output_.append(token.line - output_line_, '\n');
                output_line_ = token.line;
                last_written_ = {};
            }
            output_.append(std::max(token.spaces, would_merge(last_written_, token.text) ? 1 : 0), ' ')
                .append(token.text);
            last_written_ = token.text;
            if (output_.size() > limits::shader_bytes + text_.text().size())
                throw MacroError{token.line, fmt::format("the macros add more than the limit of {} MiB",
                                                         limits::shader_bytes >> 20)};
        }
    }

    // A macro for 3 with a point after it gives the float 3., as it does on drivers.
    static bool would_merge(std::string_view before, std::string_view token) {
        if (before.empty() || token[0] == '.' || before == ".") return false;
        const std::string both = std::string(before) + token[0];
        return token_length(both) > before.size() || both == "//" || both == "/*";
    }

    const Text& text_;
    const std::string& version_;
    const CompilerMacros& is_compiler_macro_;
    Macros macros_;
    std::set<std::string_view> asked_;
    std::map<int, std::string> line_numbers_;  // Those in the user's file, by the line of the whole text.
    std::vector<Conditional> conditionals_;
    PpTokens code_;  // Read since the macros last changed.
    std::string output_;
    int output_line_ = 1;
    std::string_view last_written_;
};

}  // namespace

Text preprocess(Text text, const std::string& version, const CompilerMacros& is_compiler_macro) {
    try {
        text.rewrite(Preprocessor(text, version, is_compiler_macro).run());
        return text;
    } catch (const MacroError& error) {
        throw bad_input(text.error_at(error.line, error.message));
    }
}

std::string expand_macros(const Text& text, int line, std::string_view expression, const std::string& version,
                          const CompilerMacros& is_compiler_macro) {
    try {
        return Preprocessor(text, version, is_compiler_macro).expand_after(line, expression);
    } catch (const MacroError& error) {
        throw bad_input(text.error_at(line, error.message));
    }
}

}  // namespace tintype::glsl
