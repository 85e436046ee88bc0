#include "regress/reports/markdown.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "image/mark.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace tintype {
namespace {

constexpr std::string_view summary_start = "### tintype: ";

// Besides CommonMark's markup, GitHub acts on addresses, mentions, issue numbers and emoji codes.
std::string escape_markdown(std::string_view raw) {
    constexpr std::size_t longest = 300;
    const std::string text =
        valid_utf8(printable(std::string(raw.substr(0, longest)))) + (raw.size() > longest ? "…" : "");
    const auto is_word = [&](std::size_t i) {
        return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i])) != 0;
    };
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        const bool is_within_word = is_word(i - 1) && is_word(i + 1);
        const bool starts_block = !is_word(i) && text.find_first_not_of("0123456789 ") == i &&
                                  std::string_view("-+.)=").find(letter) != std::string_view::npos &&
                                  (i == 0 || !is_word(i + 1));
        if (std::string_view("\\`*[]|~$").find(letter) != std::string_view::npos ||
            (letter == '_' && !is_within_word) || (letter == '#' && i == 0) || starts_block)
            result += '\\';
        result += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : letter == '&' ? "&amp;" : std::string(1, letter);
        const bool starts_link = (letter == '@' && !is_within_word) ||
                                 (letter == '#' && std::isdigit(static_cast<unsigned char>(text[i + 1])) != 0) ||
                                 (letter == ':' && i + 1 < text.size() && text[i + 1] != ' ') ||
                                 (letter == '.' && result.ends_with("www."));
        if (starts_link) result += "<!---->";
    }
    return result.substr(std::min(result.find_first_not_of(' '), result.size()));
}

JobResult problem_item(const std::string& problem) {
    const std::vector<std::string> lines = split(problem, '\n');
    return {.name = lines[0], .verdict = Verdict::error, .notes = {lines.begin() + 1, lines.end()}};
}

}  // namespace

std::string markdown_summary(const std::string& headline, const std::vector<JobResult>& items) {
    constexpr std::size_t most_items = 20, most_lines = 14, most_bytes = 30'000;
    std::string text = std::string(summary_start) + escape_markdown(headline) + '\n';
    if (!items.empty()) text += '\n';
    std::size_t shown = 0;
    for (; shown < std::min(items.size(), most_items) && text.size() < most_bytes; ++shown) {
        const JobResult& item = items[shown];
        const std::vector<std::string> lines = item.lines();
        text += fmt::format("- **{}** {}\n", name_of(item.verdict), escape_markdown(item.name));
        for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
            text += "  - " + escape_markdown(split(lines[i], '\n')[0]) + '\n';
        if (lines.size() > most_lines) text += fmt::format("  - and {} more\n", lines.size() - most_lines);
    }
    if (shown < items.size()) text += fmt::format("- and {} more\n", items.size() - shown);
    return sealed(text + "\n<!-- " + blank_mark("markdown") + " -->\n");
}

std::string markdown_summary(const Results& results) {
    auto items = vector_of(results.problems, problem_item);
    for (const TestResult& test : results.tests)
        if (test.status != Status::done) items.push_back(test);
    std::ranges::stable_sort(std::span(items).subspan(results.problems.size()), {}, &JobResult::name);
    return markdown_summary(results.summary(), items);
}

NamedOutput summary_output(const Path& file) {
    return {"--markdown", file, {".md", ".markdown"}};
}

void withdraw_summary(const Path& file, const std::string& problem) {
    try {
        if (file_exists(file) && read_file_start(file, summary_start.size()) == summary_start)
            OutputGuard({summary_output(file)})
                .write({file, markdown_summary("the run failed", {problem_item(problem)})});
    } catch (const Failure&) {
        // The run reports its own failure, or that of writing the summary at its end.
    }
}

}  // namespace tintype
