#include "regress/reports/markdown.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"
#include "image/mark.hpp"
#include "regress/reports/markup.hpp"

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

std::string item_text(Verdict verdict, const std::string& title, const std::vector<std::string>& lines) {
    constexpr std::size_t most_lines = 14;
    std::string text = fmt::format("- **{}** {}\n", name_of(verdict), title);
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
        text += "  - " + escape_markdown(split(lines[i], '\n')[0]) + '\n';
    return lines.size() > most_lines ? text + fmt::format("  - and {} more\n", lines.size() - most_lines) : text;
}

std::string problem_text(const std::string& problem) {
    const std::vector<std::string> lines = split(problem, '\n');
    return item_text(Verdict::error, escape_markdown(lines[0]), {lines.begin() + 1, lines.end()});
}

// The address of a file in the results folder. A query, such as a signature, stays at the end.
std::string address_of(const std::string& link, const std::string& file) {
    const std::size_t query = std::min(link.find('?'), link.size());
    constexpr std::string_view kept = ":%?=&+,;~";
    const std::string folder = escape_url(link.substr(0, query), kept);
    return folder + (folder.ends_with('/') ? "" : "/") + escape_url(file) + escape_url(link.substr(query), kept);
}

// A table of the test's first image that has views.
std::string pictures_of(const TestResult& test, const std::string& link) {
    const auto image = std::ranges::find_if(
        test.images, [](const ImageResult& each) { return !each.actual_view.empty() || !each.expected_view.empty(); });
    if (image == test.images.end()) return {};
    std::string heads = "|", rule = "|", cells = "|";
    for (const auto& [role, file] : {std::pair("expected", image->expected_view),
                                     {"actual", image->actual_view},
                                     {"difference", image->difference_view}}) {
        if (file.empty()) continue;
        heads += fmt::format(" {} |", role);
        rule += "---|";
        cells += fmt::format(" ![{}]({}) |", role, address_of(link, file));
    }
    return fmt::format("\n  {}\n  {}\n  {}\n\n", heads, rule, cells);
}

// A pass is news only for what its notes say besides noise, such as a model's new clip.
bool is_news(const TestResult& test) {
    const auto has_noise = [](const ImageResult& image) {
        return image.comparison && image.comparison->differing_pixels > 0;
    };
    if (test.verdict == Verdict::passed || test.verdict == Verdict::unchanged)
        return !test.notes.empty() && std::ranges::none_of(test.images, has_noise);
    return test.verdict != Verdict::updated;
}

std::string summary_text(const std::string& headline, const std::string& body) {
    return sealed(fmt::format("{}{}\n{}{}\n<!-- {} -->\n", summary_start, escape_markdown(headline),
                              body.empty() ? "" : "\n", body, blank_mark("markdown")));
}

}  // namespace

std::string markdown_summary(const Results& results, const std::string& link) {
    constexpr std::size_t most_items = 20;
    constexpr std::size_t most_bytes = 60'000;  // GitHub takes 65,536 characters in a comment.
    std::string body = link.empty() ? "" : fmt::format("[Open the report]({})\n\n", address_of(link, "report.html"));
    std::size_t count = 0, shown = 0;
    const auto add = [&](const std::function<std::string()>& make) {
        if (count++ > shown || shown == most_items) return;
        const std::string item = make();
        if (body.size() + item.size() > most_bytes) return;
        body += item;
        ++shown;
    };
    for (const std::string& problem : results.problems) add([&] { return problem_text(problem); });
    for (const TestResult& test : results.tests)
        if (is_news(test))
            add([&] {
                return item_text(test.verdict, escape_markdown(results.label_of(test)), test.lines()) +
                       (link.empty() ? "" : pictures_of(test, link));
            });
    for (const std::string& name : results.gone) add([&] { return "- **gone** " + escape_markdown(name) + '\n'; });
    if (shown < count) body += fmt::format("- and {} more\n", count - shown);
    return summary_text(results.summary(), body);
}

NamedOutput summary_output(const Path& file) {
    return {"--markdown", file, {".md", ".markdown"}};
}

void withdraw_summary(const Path& file, const std::string& problem) {
    try {
        if (file_exists(file) && read_file_start(file, summary_start.size()) == summary_start)
            OutputGuard({summary_output(file)}).write({file, summary_text("the run failed", problem_text(problem))});
    } catch (const Failure&) {
        // The run reports its own failure, or that of writing the summary at its end.
    }
}

}  // namespace tintype
