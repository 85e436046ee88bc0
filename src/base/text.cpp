#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace tintype {
namespace {

// Levenshtein distance in which swapping two neighbours counts once (Damerau).
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> before(b.size() + 1), above(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        before.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return result;
}

std::string uppercase(std::string_view text) {
    std::string result(text);
    for (char& letter : result) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    return result;
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 200;
    return '"' + std::string(text.substr(0, longest)) + (text.size() > longest ? "...\"" : "\"");
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.emplace_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t copied = 0;
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, copied)) {
        result.append(text, copied, at - copied).append(to);
        copied = at + from.size();
    }
    return copied == 0 ? std::move(text) : result.append(text, copied);
}

std::string counted(std::int64_t count, std::string_view noun) {
    return std::to_string(count) + ' ' + std::string(noun) + (count == 1 ? "" : "s");
}

std::string closest_word(std::string_view word, const std::vector<std::string>& known) {
    constexpr std::size_t longest_typo = 100;
    if (word.size() > longest_typo) return {};
    const std::string typed = lowercase(word);
    std::string best;
    std::size_t best_distance = std::max<std::size_t>(1, typed.size() / 3) + 1;
    for (const std::string& candidate : known) {
        if (candidate.size() > longest_typo) continue;
        const std::string plain = lowercase(candidate);
        std::size_t distance = edit_distance(typed, plain);
        const bool shortened =
            std::min(typed.size(), plain.size()) >= 3 && (plain.starts_with(typed) || typed.starts_with(plain));
        if (shortened) distance = std::min<std::size_t>(distance, std::max<std::size_t>(1, typed.size() / 3));
        // Of two beginnings of what was typed, the longer is the likelier.
        if (distance < best_distance ||
            (distance == best_distance && !best.empty() && typed.starts_with(plain) && candidate.starts_with(best))) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best;
}

std::string suggest(std::string_view word, const std::vector<std::string>& known) {
    if (const std::string best = closest_word(word, known); !best.empty())
        return "did you mean " + in_quotes(best) + '?';
    if (known.empty()) return {};
    constexpr std::size_t max_listed = 100;
    const auto listed = static_cast<std::ptrdiff_t>(std::min(known.size(), max_listed));
    return "choose from " + join({known.begin(), known.begin() + listed}, ", ") +
           (known.size() > max_listed ? ", ..." : "");
}

std::string shell_word(std::string_view text) {
    const auto plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+./@:=,").find(char(letter)) != std::string_view::npos;
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), plain)) return std::string(text);
    return '\'' + replace_all(std::string(text), "'", "'\\''") + '\'';
}

std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

}  // namespace tintype
