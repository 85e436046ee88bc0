#include "glsl/pruning.hpp"

#include "glsl/tokens.hpp"

#include <algorithm>
#include <map>

namespace tintype::glsl {

Text without_unused_functions(Text text) {
    const Tokens tokens(text.text());
    std::multimap<std::string_view, std::pair<std::size_t, std::size_t>> unused;  // Token ranges, with overloads.
    std::vector<std::string_view> called{"main"};
    for (std::size_t first = 0, i = 0; i < tokens.size(); i = tokens.after(i)) {
        if (tokens[i] == ";") {
            for (; first <= i; ++first) called.push_back(tokens[first]);
        } else if (tokens[i] == "(" && tokens[tokens.after(i)] == "{") {
            const std::size_t last = tokens.after(tokens.after(i));
            unused.emplace(tokens[i - 1], std::pair(first, last));
            first = last;
        }
    }
    while (!called.empty()) {
        const std::string_view name = called.back();
        called.pop_back();
        while (const auto function = unused.extract(name))
            for (std::size_t i = function.mapped().first; i < function.mapped().second; ++i)
                if (tokens[i + 1] == "(") called.push_back(tokens[i]);
    }
    std::string pruned = text.text();
    for (const auto& [name, range] : unused)
        for (std::size_t at = tokens.start(range.first); at < tokens.end(range.second - 1); ++at)
            if (pruned[at] != '\n') pruned[at] = ' ';
    text.rewrite(std::move(pruned));
    return text;
}

}  // namespace tintype::glsl
