#include "glsl/macros.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "glsl/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace tintype::glsl {

void Macros::define(std::span<const PpToken> definition, int line) {
    if (definition.empty() || !is_identifier(definition[0].text)) throw MacroError{line, "#define needs a name"};
    const auto text_at = [&](std::size_t i) { return i < definition.size() ? definition[i].text : ""; };
    Macro macro{.is_function = text_at(1) == "(" && definition[1].spaces == 0};
    std::size_t next = 1;
    if (macro.is_function) {
        while (text_at(next) != ")" && is_identifier(text_at(next + 1)) && (next == 1 || text_at(next) == ",")) {
            macro.parameters.push_back(text_at(next + 1));
            next += 2;
        }
        next = std::max<std::size_t>(next, 2);
        if (text_at(next++) != ")") throw MacroError{line, "expected the macro's parameters, with commas between them"};
    }
    macro.body.assign(definition.begin() + std::ptrdiff_t(next), definition.end());
    const auto [known, is_new] = macros_.try_emplace(definition[0].text, macro);
    if (!is_new && (known->second.parameters != macro.parameters ||
                    !std::ranges::equal(known->second.body, macro.body, {}, &PpToken::text, &PpToken::text)))
        throw MacroError{line, "the macro " + in_quotes(definition[0].text) + " is already defined as something else"};
}

PpToken Macros::Pending::take() {
    for (; !open.empty() && open.back().first >= tokens.size(); open.pop_back())
        open.back().second->is_expanding = false;
    const PpToken token = tokens.back();
    tokens.pop_back();
    return token;
}

PpTokens Macros::expand(const PpTokens& tokens, int depth) {
    if (depth > limits::macro_depth && !tokens.empty())
        throw MacroError{tokens[0].line, fmt::format("macros are nested past the limit of {}", limits::macro_depth)};
    Pending pending{{tokens.rbegin(), tokens.rend()}};
    PpTokens result;
    while (!pending.tokens.empty()) {
        PpToken token = pending.take();
        const auto found = token.is_final ? macros_.end() : macros_.find(token.text);
        Macro* macro = found != macros_.end() ? &found->second : nullptr;
        if (macro != nullptr && macro->is_expanding) token.is_final = true;
        if (macro == nullptr || token.is_final ||
            (macro->is_function && (pending.tokens.empty() || pending.tokens.back().text != "("))) {
            result.push_back(token);
            continue;
        }
        PpTokens replaced = replacement(*macro, take_arguments(pending, token, *macro), depth);
        count_tokens(replaced.size() + 1, token.line);
        for (PpToken& made : replaced) made.line = token.line;
        if (!replaced.empty()) replaced[0].spaces = token.spaces;
        macro->is_expanding = true;
        pending.open.emplace_back(pending.tokens.size(), macro);
        pending.tokens.insert(pending.tokens.end(), replaced.rbegin(), replaced.rend());
    }
    for (const auto& [end, macro] : pending.open) macro->is_expanding = false;
    return result;
}

std::vector<PpTokens> Macros::take_arguments(Pending& pending, const PpToken& name, const Macro& macro) const {
    if (!macro.is_function) return {};
    pending.take();
    std::vector<PpTokens> arguments(1);
    for (int depth = 0;;) {
        if (pending.tokens.empty())
            throw MacroError{name.line, "the arguments of the macro " + in_quotes(name.text) + " lack their \")\""};
        PpToken token = pending.take();
        depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
        if (depth < 0) break;
        if (const auto found = macros_.find(token.text); found != macros_.end() && found->second.is_expanding)
            token.is_final = true;
        if (depth == 0 && token.text == ",")
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
    if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
    if (arguments.size() != macro.parameters.size())
        throw MacroError{name.line, fmt::format("the macro {} takes {}, not {}", in_quotes(name.text),
                                                counted(std::ssize(macro.parameters), "argument"), arguments.size())};
    return arguments;
}

PpTokens Macros::replacement(const Macro& macro, const std::vector<PpTokens>& arguments, int depth) {
    std::vector<std::optional<PpTokens>> expanded(arguments.size());
    const auto is_paste = [&](std::size_t i) { return i < macro.body.size() && macro.body[i].text == "##"; };
    PpTokens result;
    bool can_paste = false;  // False after an empty argument, to which nothing is pasted.
    for (std::size_t i = 0; i < macro.body.size(); ++i) {
        if (is_paste(i)) continue;
        const PpToken& token = macro.body[i];
        const std::size_t k = std::ranges::find(macro.parameters, token.text) - macro.parameters.begin();
        std::span<const PpToken> part(&token, 1);
        if (k < arguments.size() && (is_paste(i - 1) || is_paste(i + 1))) {
            part = arguments[k];
        } else if (k < arguments.size()) {
            if (!expanded[k]) expanded[k] = expand(arguments[k], depth + 1);
            part = *expanded[k];
        }
        const bool pastes = is_paste(i - 1) && can_paste;
        can_paste = pastes || !part.empty();
        if (part.empty()) continue;
        count_tokens(part.size() + (pastes ? result.back().text.size() + part[0].text.size() : 0), part[0].line);
        if (pastes)
            result.back() = {keep(std::string(result.back().text).append(part[0].text)), 0, result.back().spaces};
        else
            result.emplace_back(part[0]).spaces = std::min(token.spaces, 1);
        result.insert(result.end(), part.begin() + 1, part.end());
    }
    return result;
}

void Macros::count_tokens(std::size_t count, int line) {
    tokens_made_ += count;
    if (tokens_made_ > limits::macro_tokens)
        throw MacroError{line, fmt::format("the macros expand past the limit of {} tokens", limits::macro_tokens)};
}

}  // namespace tintype::glsl
