#include "regress/reports/html_report.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "image/mark.hpp"
#include "regress/reports/markup.hpp"
#include "regress/reports/pixel_scripts.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

// From page/, embedded by the build.
extern const char* const report_page;
extern const char* const report_style;
extern const char* const report_script;

namespace {

// Returns "" for an empty value.
std::string data_attribute(std::string_view name, const std::string& value) {
    return value.empty() ? "" : fmt::format(R"( data-{}="{}")", name, escape_markup(value));
}

// The path from the results folder to a golden. Empty if they share only the file system's root, because the report
// would then reveal an absolute path.
Path path_to_golden(const Path& golden, const Path& resolved_folder) {
    const Path from = resolved_folder.relative_path(), to = golden.relative_path();
    return from.empty() || to.empty() || *from.begin() != *to.begin() ? Path() : to.lexically_relative(from);
}

// The viewer's markers as JSON: the failed `expect` pixels, then the changed regions.
std::string markers_of(const ImageResult& image) {
    Json::Array markers;
    for (const auto& [pixel, wanted, found] : image.unmet_pixels)
        markers.emplace_back(Json::Object{{"box", Json::Array{pixel.x, pixel.y, 1, 1}}, {"wanted", wanted}});
    if (image.comparison)
        for (const auto& [box, pixels, rule] : image.comparison->regions)
            markers.emplace_back(
                Json::Object{{"box", Json::Array{box.x, box.y, box.width, box.height}}, {"rule", name(rule)}});
    return markers.empty() ? "" : to_compact_json(std::move(markers));
}

// How much of the image fails, such as "12%" or "3 px". Of several images, it takes the one that changed most.
std::string size_of_change(const std::vector<ImageResult>& images) {
    double share = 0, pixels = 0;
    for (const ImageResult& image : images) {
        if (!image.comparison || image.comparison->same()) continue;
        if (image.comparison->expected_size != image.comparison->actual_size) return "size";
        const glm::dvec2 size = image.comparison->actual_size;
        pixels = std::max(pixels, double(image.comparison->failing_pixels));
        share = std::max(share, double(image.comparison->failing_pixels) / std::max(size.x * size.y, 1.0));
    }
    if (share < 0.001) return pixels > 0 ? fmt::format("{} px", pixels) : "";
    return fmt::format("{:.{}f}%", 100 * share, share < 0.0995 ? 1 : 0);
}

// For a test with data images, how each of its images compared.
std::string image_verdicts(const std::vector<ImageResult>& images, const std::string& prefix) {
    if (images.size() < 2) return {};
    std::string items;
    for (const ImageResult& image : images)
        items += fmt::format("<li{}>{}</li>", data_attribute("golden", prefix + image.shown_name()),
                             !image.comparison          ? "new"
                             : image.comparison->same() ? "matched"
                                                        : "changed");
    return "<ul>" + items + "</ul>";
}

class EntryWriter {
public:
    EntryWriter(const Results& results, const AcceptCommand& command, PixelScripts scripts)
        : results_(results), command_(command), scripts_(std::move(scripts)), folder_(resolved(scripts_.folder)),
          golden_folder_(resolved(results.golden_folder)) {}

    // The test's details go in a <template>, so that the browser loads no image until the test is shown.
    std::string entry(const TestResult& test) {
        const std::string label = results_.label_of(test), prefix = label.substr(0, label.size() - test.name.size());
        std::string details;
        for (const std::string& line : test.lines()) details += "<p>" + escape_markup(line) + "</p>";
        if (test.acceptable) details += "<code>" + escape_markup(command_.text(label)) + "</code>";
        details += image_verdicts(test.images, prefix);
        for (const ImageResult& image : test.images)
            details += image.actual_view.empty() && image.expected_view.empty()
                           ? matching_figure(image, prefix, test.images.size() == 1)
                           : changed_figure(image, prefix);
        return fmt::format(R"(<li data-status="{0}"{1}{2}><b>{0}</b> <span>{3}</span>{4}</li>)"
                           "\n",
                           name_of(test.verdict), test.status == Status::done ? "" : R"( class="bad")",
                           data_attribute("word", test.acceptable ? pasteable_word(label) : "") +
                               data_attribute("change", size_of_change(test.images)),
                           escape_markup(label), details.empty() ? "" : "<template>" + details + "</template>");
    }

private:
    static std::string image_tag(const char* role, const std::string& file, const std::string& hash = {}) {
        if (file.empty()) return {};
        return fmt::format(R"(<img class="{}" src="{}"{}>)", role, escape_url(file), data_attribute("pixels", hash));
    }

    // Each run saves its images under the same names. The page adds this to their URLs, so that a browser's cache
    // cannot show those of another run.
    static std::string version_attribute(const ImageResult& image, const std::string& hashes = {}) {
        return data_attribute("version", content_hash(to_compact_json(image.to_json()) + hashes).substr(0, 16));
    }

    std::string changed_figure(const ImageResult& image, const std::string& prefix) {
        const std::int64_t unlisted =
            image.comparison ? image.comparison->region_count - std::ssize(image.comparison->regions) : 0;
        const auto script_of = [this](const std::string& file) { return file.empty() ? "" : scripts_.add(file); };
        const std::string expected = script_of(image.expected_view), actual = script_of(image.actual_view);
        return fmt::format("<figure{}{}{}{}>{}{}{}</figure>", data_attribute("golden", prefix + image.shown_name()),
                           version_attribute(image, expected + actual), data_attribute("markers", markers_of(image)),
                           data_attribute("unlisted", unlisted > 0 ? std::to_string(unlisted) : ""),
                           image_tag("expected", image.expected_view, expected),
                           image_tag("actual", image.actual_view, actual),
                           image_tag("difference", image.difference_view));
    }

    std::string matching_figure(const ImageResult& image, const std::string& prefix, bool is_only_image) const {
        const Path golden = !image.compared.empty() ? resolved(image.compared)
                            : image.is_in_place     ? resolved(image.golden)
                                                    : golden_folder_ / image.golden;
        const std::set<std::string> shown_by_browsers{".png", ".apng", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"};
        const bool is_shown = shown_by_browsers.contains(extension_of(golden));
        if (!is_shown && !is_only_image) return {};
        const glm::ivec2 size = image.comparison ? image.comparison->expected_size : glm::ivec2(0);
        return fmt::format(R"(<figure{} data-size="{} {}"{}>{}{}</figure>)",
                           data_attribute("golden", prefix + image.shown_name()), size.x, size.y,
                           version_attribute(image),
                           image_tag("golden", is_shown ? path_to_golden(golden, folder_).string() : ""),
                           image_tag("thumbnail", image.thumbnail));
    }

    const Results& results_;
    const AcceptCommand& command_;
    PixelScripts scripts_;
    Path folder_;  // This and the next are resolved.
    Path golden_folder_;
};

std::string notices_of(const Results& results) {
    std::string notices;
    for (const std::string& problem : results.problems)
        notices += R"(<p class="bad">)" + escape_markup(problem) + "</p>";
    if (!results.platform.empty()) notices += "<p>Platform: " + escape_markup(results.platform) + "</p>";
    if (!results.against.empty()) notices += "<p>Against: " + escape_markup(results.against) + "</p>";
    const auto add_list = [&](const std::vector<std::string>& names, const char* noun, const char* rest) {
        if (!names.empty())
            notices += fmt::format("<details><summary>{} {}</summary><p>{}</p></details>",
                                   counted(std::ssize(names), noun), rest, escape_markup(join(names, "\n")));
    };
    add_list(results.orphans, "golden", "without a scene");
    add_list(results.gone, "test", "gone since the revision");
    return notices;
}

}  // namespace

void write_html_report(const Results& results, const Path& folder,
                       const std::function<void(const OutputFile&)>& write) {
    const AcceptCommand command(results, folder);
    EntryWriter writer(results, command, {folder, write});
    std::string entries;
    for (const TestResult& test : results.tests) entries += writer.entry(test);
    const std::string accept_all = std::ranges::count_if(results.tests, &TestResult::acceptable) > 1
                                       ? "<code>" + escape_markup(command.text(std::nullopt)) + "</code>"
                                       : "";
    const std::string command_parts = data_attribute("start", command.start) +
                                      data_attribute("folder", command.folder) + data_attribute("run", command.run_id);

    write({folder / "report.html",
           sealed(fmt::format(fmt::runtime(report_page), fmt::arg("style", report_style),
                              fmt::arg("script", report_script), fmt::arg("summary", escape_markup(results.summary())),
                              fmt::arg("notices", notices_of(results)), fmt::arg("command_parts", command_parts),
                              fmt::arg("accept_all", accept_all), fmt::arg("entries", entries),
                              fmt::arg("mark", blank_mark())))});
}

}  // namespace tintype
