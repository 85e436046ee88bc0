#include "regress/commands/compare_command.hpp"

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/jobs/model_input.hpp"
#include "batch/workers/pool.hpp"
#include "compare/layers.hpp"
#include "image/formats.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/models/model_comparison.hpp"
#include "regress/reports/markdown.hpp"
#include "regress/reports/results_folder.hpp"
#include "regress/results/comparison_record.hpp"
#include "world/import/import.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

struct FilePair {
    std::string label;  // It names the pair within its folders, and is empty when two files are compared.
    Path expected;
    Path actual;
    Path difference;
};

struct PairResult {
    Outcome outcome{};
    std::string summary{};  // It is printed in place of the verdict, if there is one.
};

// A model that has changed its format is paired with the one that has its name.
std::map<Path, Path> pair_models(const std::set<Path>& expected, std::set<Path> actual) {
    std::map<Path, Path> pairs;
    std::map<Path, std::array<std::vector<Path>, 2>> unpaired;
    for (const Path& name : expected) {
        pairs[name] = name;
        if (actual.erase(name) == 0) unpaired[Path(name).replace_extension()][0].push_back(name);
    }
    for (const Path& name : actual) unpaired[Path(name).replace_extension()][1].push_back(name);
    for (const auto& [stem, sides] : unpaired)
        for (const Path& name : sides[1])
            pairs[sides[0].size() == 1 && sides[1].size() == 1 ? sides[0][0] : name] = name;
    return pairs;
}

class CompareRun {
public:
    CompareRun(const CompareRequest& request, bool has_folders)
        : request_(request),
          guard_({summary_output(request.markdown), {"--diff", has_folders ? Path() : request.difference, {".png"}}},
                 {.overwrite = request.overwrite}) {
        guard_.protect_input(request.expected);
        guard_.protect_input(request.actual);
        guard_.check();
        if (has_folders && !request.difference.empty()) guard_.check(request.difference);
        withdraw_summary(request.markdown, unfinished_run);
    }

    Status compare_files() {
        const FilePair pair{"", request_.expected, request_.actual, request_.difference};
        if (is_model_file(pair.expected) != is_model_file(pair.actual))
            throw bad_usage("compare takes two images or two models, not one of each",
                            "draw the model with `tintype render`");
        if (is_model_file(pair.expected))
            compare_model_pairs({pair});
        else
            deliver(pair, compare_images(pair));
        return finish(name_of(items_.empty() ? Verdict::same : items_[0].verdict));
    }

    Status compare_folders() {
        std::set<std::string> extensions = model_extensions_in_folders();
        std::vector<FilePair> models;
        const std::set<Path> old_models = list_files(request_.expected, extensions),
                             new_models = list_files(request_.actual, extensions);
        auto all_models = vector_of(old_models, [&](const Path& name) { return request_.expected / name; });
        for (const Path& name : new_models) all_models.push_back(request_.actual / name);
        model_folders_ = folders_of_models(all_models);
        for (const auto& [expected, actual] : pair_models(old_models, new_models))
            if (const FilePair pair = pair_in_folders(expected, actual); has_both(pair)) models.push_back(pair);
        compare_model_pairs(models);
        const int model_count = total_;

        extensions = {image_extensions.begin(), image_extensions.end()};
        extensions.insert(unsupported_image_extensions.begin(), unsupported_image_extensions.end());
        std::set<Path> names = list_files(request_.expected, extensions);
        names.merge(list_files(request_.actual, extensions));
        for (const Path& name : names) {
            const FilePair pair = pair_in_folders(name, name);
            // A model's textures have been judged on the model.
            if (files_read_.contains(resolved(pair.expected)) || files_read_.contains(resolved(pair.actual)) ||
                !has_both(pair))
                continue;
            PairResult result;
            try {
                result = compare_images(pair);
            } catch (const Failure& failure) {
                result.outcome.fail(failure);
            }
            deliver(pair, std::move(result));
        }
        if (total_ == 0) throw bad_usage("neither folder holds an image or a model");
        const std::string counts =
            model_count == 0 ? counted(total_, "image")
                             : counted(model_count, "model") +
                                   (total_ > model_count ? " and " + counted(total_ - model_count, "image") : "");
        const std::string headline = fmt::format("{}: {} same, {} not", counts, same_, total_ - same_);
        if (!request_.json) write_standard_output(headline + '\n');
        return finish(headline);
    }

private:
    FilePair pair_in_folders(const Path& expected, const Path& actual) const {
        const Path picture = extension_of(actual) == ".png" ? actual.string() : actual.string() + ".png";
        return {actual, request_.expected / expected, request_.actual / actual,
                request_.difference.empty() ? Path() : request_.difference / picture};
    }

    // Reports a file that is missing.
    bool has_both(const FilePair& pair) {
        const bool is_new = file_exists(pair.actual);
        if (file_exists(pair.expected) && is_new) return true;
        deliver(pair, {{.status = Status::different,
                        .verdict = Verdict::different,
                        .details = Json::Object{{"same", false}, {"missing", is_new ? "expected" : "actual"}}},
                       "missing from " + (is_new ? request_.expected : request_.actual).string()});
        return false;
    }

    PairResult compare_images(const FilePair& pair) const {
        EncodedImage actual{pair.actual, {}};
        const Future<void> reading([&] { actual.bytes = read_file(pair.actual, limits::asset_bytes); });
        const EncodedImage expected{pair.expected, read_file(pair.expected, limits::asset_bytes)};
        reading.get();
        CompareOptions options = request_.options;
        options.content = content_of_file(pair.expected);
        const DrawDifference draw = pair.difference.empty() ? DrawDifference::never
                                    : pair.label.empty()    ? DrawDifference::always
                                                            : DrawDifference::on_failure;
        const FileComparison comparison = compare_encoded(expected, actual, options, draw);
        Outcome outcome{.status = comparison.comparison().same() ? Status::done : Status::different,
                        .verdict = comparison.comparison().same() ? Verdict::same : Verdict::different,
                        .details = comparison_record(comparison)};
        if (comparison.difference.count() > 0)
            outcome.files.push_back({pair.difference, encode_png(comparison.difference, blank_mark())});
        return {std::move(outcome), summarize(comparison)};
    }

    void compare_model_pairs(const std::vector<FilePair>& pairs) {
        if (pairs.empty()) return;
        if (!request_.options.ignore.empty()) throw bad_usage("--ignore is for images, and cannot go with models");
        const int workers = worker_count(request_.models, pairs.size());
        std::optional<Renderer> renderer;
        const auto run = [&](std::size_t index, const Progress& progress) {
            if (!renderer) {
                take_share_of_cores(workers);
                renderer.emplace(request_.models.renderer);
            }
            const auto& [label, expected, actual, difference] = pairs[index];
            const ModelPair models{{expected, label.empty() ? Path() : request_.expected, {}, model_folders_},
                                   {actual, label.empty() ? Path() : request_.actual, {}, model_folders_},
                                   difference,
                                   label.empty()};
            return compare_models(models, request_.models.scene, request_.options, *renderer, progress);
        };
        run_pool({.workers = workers, .in_order = true},
                 {.count = pairs.size(),
                  .run = run,
                  .name = [&](std::size_t index) { return pairs[index].actual.string(); },
                  .deliver = [&](std::size_t index, Outcome outcome) { deliver(pairs[index], {std::move(outcome)}); }});
    }

    void deliver(const FilePair& pair, PairResult result) {
        auto [outcome, summary] = std::move(result);
        for (const auto& [path, hash] : outcome.inputs) {
            files_read_.insert(resolved(path));
            guard_.protect_input(path);
        }
        try {
            for (const OutputFile& file : outcome.files) guard_.write(file);
        } catch (const Failure& failure) {
            outcome.fail(failure);
        }
        for (const Diagnostic& diagnostic : outcome.diagnostics) fmt::print(stderr, "{}\n", to_string(diagnostic));
        const bool is_error = outcome.status > Status::different;
        if (is_error || summary.empty()) summary = name_of(outcome.verdict);
        if (is_error) {
            outcome.notes = {to_string(outcome.diagnostics.back())};
            outcome.details = Json::Object{{"same", false}, {"error", outcome.notes[0]}};
        }
        ++total_;
        same_ += outcome.status == Status::done ? 1 : 0;
        worst_ = std::max(worst_, outcome.status);

        const bool is_news = pair.label.empty() || outcome.status != Status::done || !outcome.notes.empty();
        if (is_news) add_item(pair, outcome, summary);
        if (request_.json) {
            Json::Object& record = *outcome.details.object();
            record.insert(record.begin(), {{"expected", pair.expected.string()}, {"actual", pair.actual.string()}});
            write_standard_output(to_compact_json(outcome.details) + '\n');
        } else if (is_news && !is_error) {
            write_standard_output(printable((pair.label.empty() ? "" : pair.label + ": ") + summary) + '\n');
            for (const std::string& note : outcome.notes) write_standard_output("  " + printable(note) + '\n');
        }
    }

    // Pairs that differ come first.
    void add_item(const FilePair& pair, const Outcome& outcome, const std::string& summary) {
        JobResult item{.name = pair.label.empty() ? pair.actual.string() : pair.label,
                       .verdict = outcome.verdict,
                       .notes = outcome.notes};
        if (summary != name_of(outcome.verdict)) item.messages = {summary};
        items_.insert(outcome.status == Status::done ? items_.end() : items_.begin() + (total_ - same_ - 1),
                      std::move(item));
    }

    Status finish(const std::string& headline) const {
        if (!request_.markdown.empty()) guard_.write({request_.markdown, markdown_summary(headline, items_)});
        return worst_;
    }

    const CompareRequest& request_;
    OutputGuard guard_;
    std::shared_ptr<const std::set<Path>> model_folders_;  // See ModelAccess.
    std::set<Path> files_read_;                            // By models.
    std::vector<JobResult> items_;
    int total_ = 0;
    int same_ = 0;
    Status worst_ = Status::done;
};

}  // namespace

Status run_compare(const CompareRequest& request) {
    const bool folders = folder_exists(request.expected) && folder_exists(request.actual);
    if (!folders && (folder_exists(request.expected) || folder_exists(request.actual)))
        throw bad_file(folder_exists(request.expected) ? request.actual : request.expected,
                       "there is no folder of this name", "compare takes two images, two models, or two folders");
    if (!folders && !request.difference.empty() && extension_of(request.difference) != ".png")
        throw bad_usage("--diff takes the name of a .png file");
    CompareRun run(request, folders);
    return folders ? run.compare_folders() : run.compare_files();
}

}  // namespace tintype
