#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace tintype::glsl {

struct PpToken {
    std::string_view text{};
    int line = 0;
    int spaces = 0;         // The white space before it.
    bool is_final = false;  // It names a macro that was being expanded, so it is never expanded.
};

using PpTokens = std::vector<PpToken>;

// Thrown by Macros, which knows a line's number but not its file.
struct MacroError {
    int line;
    std::string message;
};

// A table of macros, and their expansion by the rules of C++, which GLSL refers to.
class Macros {
public:
    // `definition` is what follows #define.
    void define(std::span<const PpToken> definition, int line);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool is_defined(std::string_view name) const { return macros_.contains(name); }

    // A macro's replacement takes the line of its name.
    PpTokens expand(const PpTokens& tokens, int depth = 0);

    // Keeps a text alive for tokens that refer to it.
    std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

private:
    struct Macro {
        bool is_function = false;
        std::vector<std::string_view> parameters{};
        PpTokens body{};
        bool is_expanding = false;
    };

    // Tokens that are still to be read, last first, and the macros whose replacements end among them.
    struct Pending {
        PpTokens tokens;
        std::vector<std::pair<std::size_t, Macro*>> open{};

        PpToken take();
    };

    std::vector<PpTokens> take_arguments(Pending& pending, const PpToken& name, const Macro& macro) const;
    PpTokens replacement(const Macro& macro, const std::vector<PpTokens>& arguments, int depth);
    void count_tokens(std::size_t count, int line);

    std::map<std::string_view, Macro> macros_;
    std::deque<std::string> texts_;
    std::size_t tokens_made_ = 0;
};

}  // namespace tintype::glsl
