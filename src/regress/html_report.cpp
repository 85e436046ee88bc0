#include "regress/html_report.hpp"

#include "base/text.hpp"
#include "regress/markup.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

// From report/, embedded by the build.
extern const char* const report_page;
extern const char* const report_style;
extern const char* const report_script;

namespace {

std::string figure(const char* role, const std::string& file) {
    if (file.empty()) return {};
    return fmt::format(R"(<img class="{0}" alt="{0}" src="{1}">)", role, escape_url(file));
}

// Its details lie in a template, so that the browser loads no image until the test is shown.
std::string test_entry(const TestResult& test, const Results& results, const Path& folder) {
    std::string details;
    for (const std::string& line : test.lines) details += "<p>" + escape_markup(line) + "</p>";
    if (test.acceptable) details += "<code>" + escape_markup(accept_command(test.name, results, folder)) + "</code>";
    for (const ImageResult& image : test.images) {
        if (image.actual_view.empty()) continue;
        details += fmt::format(R"(<figure data-golden="{}">{}{}{}</figure>)", escape_markup(image.golden),
                               figure("expected", image.expected_view), figure("actual", image.actual_view),
                               figure("difference", image.difference_view));
    }
    return fmt::format(R"(<li data-status="{}"{}><b>{}</b><span>{}</span>{}</li>)"
                       "\n",
                       escape_markup(test.verdict), test.status == Status::done ? "" : R"( class="bad")",
                       escape_markup(test.verdict), escape_markup(test.name),
                       details.empty() ? "" : "<template>" + details + "</template>");
}

}  // namespace

std::string accept_command(const std::optional<std::string>& name, const Results& results, const Path& folder) {
    std::string command = "tintype accept";
    if (absolute_normal(results.golden_folder) != absolute_normal("golden"))
        command += " --golden " + shell_word(results.golden_folder);
    command += " --from " + shell_word(folder.string()) + " --run " + results.run_id();
    if (!name) return command + " --all";
    return command + (name->starts_with('-') ? " -- " : " ") + shell_word(*name);
}

void write_html_report(const Results& results, const Path& folder,
                       const std::function<void(const OutputFile&)>& write) {
    std::string notices;
    for (const std::string& problem : results.problems)
        notices += R"(<p class="bad">)" + escape_markup(problem) + "</p>";
    if (!results.orphans.empty())
        notices +=
            fmt::format("<details><summary>{} without a scene</summary><p>{}</p></details>",
                        counted(std::ssize(results.orphans), "golden"), escape_markup(join(results.orphans, "\n")));
    if (std::ranges::count_if(results.tests, &TestResult::acceptable) > 1)
        notices += "<code>" + escape_markup(accept_command(std::nullopt, results, folder)) + "</code>";
    std::string entries;
    for (const TestResult& test : results.tests) entries += test_entry(test, results, folder);

    write({folder / "report.html",
           fmt::format(fmt::runtime(report_page), fmt::arg("style", report_style), fmt::arg("script", report_script),
                       fmt::arg("summary", escape_markup(results.summary())), fmt::arg("notices", notices),
                       fmt::arg("entries", entries))});
}

}  // namespace tintype
