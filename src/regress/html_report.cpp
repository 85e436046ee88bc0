#include "regress/html_report.hpp"

#include "base/text.hpp"
#include "regress/markup.hpp"
#include "regress/pixel_scripts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

// From report/, embedded by the build.
extern const char* const report_page;
extern const char* const report_style;
extern const char* const report_script;

namespace {

// Returns "" for an empty value.
std::string data_attribute(std::string_view name, const std::string& value) {
    return value.empty() ? "" : fmt::format(R"( data-{}="{}")", name, escape_markup(value));
}

// The path from the results folder to the goldens. Empty if they share only the file system's root, because the report
// would then reveal an absolute path.
std::optional<Path> relative_golden_folder(const Path& golden_folder, const Path& folder) {
    const Path from = resolved(folder).relative_path(), to = resolved(golden_folder).relative_path();
    if (from.empty() || to.empty() || *from.begin() != *to.begin()) return std::nullopt;
    return to.lexically_relative(from);
}

// The viewer's markers as JSON: the failed `expect` pixels, then the changed regions.
std::string markers_of(const ImageResult& image) {
    Json::Array markers;
    for (const auto& [pixel, wanted, found] : image.unmet_pixels)
        markers.emplace_back(Json::Object{{"box", Json::Array{pixel.x, pixel.y, 1, 1}}, {"wanted", wanted}});
    for (const auto& [box, rule] : image.recorded.regions)
        markers.emplace_back(Json::Object{{"box", Json::Array{box.x, box.y, box.width, box.height}}, {"rule", rule}});
    return markers.empty() ? "" : to_compact_json(std::move(markers));
}

class EntryWriter {
public:
    EntryWriter(const AcceptCommand& command, std::optional<Path> goldens, PixelScripts scripts)
        : command_(command), goldens_(std::move(goldens)), scripts_(std::move(scripts)) {}

    // The test's details go in a <template>, so that the browser loads no image until the test is shown.
    std::string entry(const TestResult& test) {
        std::string details;
        for (const std::string& line : test.lines) details += "<p>" + escape_markup(line) + "</p>";
        if (test.acceptable) details += "<code>" + escape_markup(command_.text(test.name)) + "</code>";
        for (const ImageResult& image : test.images)
            details += image.actual_view.empty() ? matching_figure(image) : changed_figure(image);
        return fmt::format(R"(<li data-status="{0}"{1}{2}><b>{0}</b> <span>{3}</span>{4}</li>)"
                           "\n",
                           escape_markup(test.verdict), test.status == Status::done ? "" : R"( class="bad")",
                           data_attribute("word", test.acceptable ? pasteable_word(test.name) : ""),
                           escape_markup(test.name), details.empty() ? "" : "<template>" + details + "</template>");
    }

private:
    static std::string image_tag(const char* role, const std::string& file, const std::string& hash = {}) {
        if (file.empty()) return {};
        return fmt::format(R"(<img class="{}" src="{}"{}>)", role, escape_url(file), data_attribute("pixels", hash));
    }

    std::string readable_image_tag(const char* role, const std::string& file) {
        return file.empty() ? "" : image_tag(role, file, scripts_.add(file));
    }

    std::string changed_figure(const ImageResult& image) {
        const std::int64_t unlisted = image.recorded.region_count - std::ssize(image.recorded.regions);
        return fmt::format("<figure{}{}{}>{}{}{}</figure>", data_attribute("golden", image.golden),
                           data_attribute("markers", markers_of(image)),
                           data_attribute("unlisted", unlisted > 0 ? std::to_string(unlisted) : ""),
                           readable_image_tag("expected", image.expected_view),
                           readable_image_tag("actual", image.actual_view),
                           image_tag("difference", image.difference_view));
    }

    std::string matching_figure(const ImageResult& image) const {
        if (extension_of(image.golden) != ".png") return {};
        const glm::ivec2 size = image.recorded.expected_size;
        return fmt::format(R"(<figure{} data-size="{} {}">{}{}</figure>)", data_attribute("golden", image.golden),
                           size.x, size.y, image_tag("golden", goldens_ ? (*goldens_ / image.golden).string() : ""),
                           image_tag("thumbnail", image.thumbnail));
    }

    const AcceptCommand& command_;
    std::optional<Path> goldens_;
    PixelScripts scripts_;
};

std::string notices_of(const Results& results) {
    std::string notices;
    for (const std::string& problem : results.problems)
        notices += R"(<p class="bad">)" + escape_markup(problem) + "</p>";
    if (!results.orphans.empty())
        notices +=
            fmt::format("<details><summary>{} without a scene</summary><p>{}</p></details>",
                        counted(std::ssize(results.orphans), "golden"), escape_markup(join(results.orphans, "\n")));
    return notices;
}

}  // namespace

void write_html_report(const Results& results, const Path& folder,
                       const std::function<void(const OutputFile&)>& write) {
    const AcceptCommand command(results, folder);
    EntryWriter writer(command, relative_golden_folder(results.golden_folder, folder), PixelScripts(folder, write));
    std::string entries;
    for (const TestResult& test : results.tests) entries += writer.entry(test);
    const std::string accept_all = std::ranges::count_if(results.tests, &TestResult::acceptable) > 1
                                       ? "<code>" + escape_markup(command.text(std::nullopt)) + "</code>"
                                       : "";
    const std::string command_parts = data_attribute("start", command.start) +
                                      data_attribute("folder", command.folder) + data_attribute("run", command.run_id);

    write({folder / "report.html",
           fmt::format(fmt::runtime(report_page), fmt::arg("style", report_style), fmt::arg("script", report_script),
                       fmt::arg("summary", escape_markup(results.summary())), fmt::arg("notices", notices_of(results)),
                       fmt::arg("command_parts", command_parts), fmt::arg("accept_all", accept_all),
                       fmt::arg("entries", entries))});
}

}  // namespace tintype
