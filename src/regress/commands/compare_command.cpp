#include "regress/commands/compare_command.hpp"

#include "base/vectors.hpp"
#include "batch/jobs/model_input.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "regress/goldens/orphans.hpp"
#include "regress/results/comparison_record.hpp"
#include "regress/testing/image_test.hpp"
#include "regress/testing/model_test.hpp"
#include "regress/testing/test_run.hpp"
#include "world/import/import.hpp"

namespace tintype {
namespace {

// The expected name for each actual one. A model that has changed its format is paired with the one that has its name.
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
            pairs[name] = sides[0].size() == 1 && sides[1].size() == 1 ? pairs.extract(sides[0][0]).key() : name;
    return pairs;
}

// A job for each pair of files. Its input is the actual file, and its folder is empty unless folders are compared.
class Pairs {
public:
    Pairs(const CompareRequest& request, const SceneOptions& scene, const TestOptions& options)
        : request_(request), scene_(std::make_shared<const SceneOptions>(scene)),
          options_(options), settings_{.ignore = vector_of(
                                           request.ignore,
                                           [](Rect box) { return glm::ivec4(box.x, box.y, box.width, box.height); }),
                                       .allow_blank = true} {
        if (folder_exists(request.expected)) {
            add_folders();
        } else if (is_model_file(request.expected) != is_model_file(request.actual)) {
            throw bad_usage("compare takes two images or two models, not one of each",
                            "draw the model with `tintype render`");
        } else {
            expected_[request.actual] = request.expected;
            (is_model_file(request.actual) ? models : images)
                .scenes.push_back({.name = request.actual.stem(),
                                   .input = request.actual,
                                   .options = scene_,
                                   .is_image = !is_model_file(request.actual)});
        }
        if (!models.scenes.empty() && !request.ignore.empty())
            throw bad_usage("--ignore is for images, and cannot go with models");
        models.select({});
        images.select({});
    }

    const Path& expected_of(const Job& job) const { return expected_.at(job.input); }

    // Runs in a worker. The member "pair" of its details has what --json adds to a test's record.
    Outcome compare(const Job& job, Worker& worker) const {
        const Path& expected = expected_of(job);
        const bool has_expected = job.folder.empty() || file_exists(expected),
                   has_actual = job.folder.empty() || file_exists(job.input);
        Goldens goldens{
            job.folder.empty() ? job.input.filename() : job.input.lexically_relative(job.folder), {}, expected};
        if (job.is_image && has_expected) goldens.answers = {{expected}};
        goldens.read();
        if (has_expected && has_actual)
            return job.is_image ? compare_images(job, goldens, worker) : compare_models(job, worker);

        const std::string note =
            goldens.name.string() + ": missing from " + (has_actual ? request_.expected : request_.actual).string();
        Outcome outcome{.status = Status::different, .verdict = has_actual ? Verdict::missing : Verdict::failed};
        if (job.is_image && !options_.results_folder.empty())
            outcome = has_actual ? ImageTest(job, settings_, goldens, options_, worker.inputs).run()
                                 : absent_image(job, settings_, goldens, options_, note);
        outcome.notes = {note};
        outcome.details.set("pair", Json::Object{{"same", false}, {"missing", has_actual ? "expected" : "actual"}});
        return outcome;
    }

    Plan models;
    Plan images;

private:
    void add_folders() {
        const std::set<Path> old_models = list_files(request_.expected, model_extensions_in_folders()),
                             new_models = list_files(request_.actual, model_extensions_in_folders());
        auto all_models = vector_of(old_models, [&](const Path& name) { return request_.expected / name; });
        for (const Path& name : new_models) all_models.push_back(request_.actual / name);
        const auto model_folders = folders_of_models(all_models);

        std::map<Path, Path> pairs = pair_models(old_models, new_models);
        for (const Path& folder : {request_.expected, request_.actual})
            for (const Path& name : list_files(folder, is_image_file)) pairs[name] = name;
        if (pairs.empty()) throw bad_usage("neither folder holds an image or a model");
        std::map<Path, int> stems;
        for (const auto& [actual, expected] : pairs) ++stems[Path(actual).replace_extension()];
        for (const auto& [actual, expected] : pairs) {
            const Path stem = Path(actual).replace_extension();
            expected_[request_.actual / actual] = request_.expected / expected;
            (is_image_file(actual) ? images : models)
                .scenes.push_back({.name = stems[stem] > 1 && actual.extension() != ".png" ? actual : stem,
                                   .input = request_.actual / actual,
                                   .folder = request_.actual,
                                   .model_folders = model_folders,
                                   .options = scene_,
                                   .is_image = is_image_file(actual)});
        }
    }

    OutputFile difference_file(const Job& job, const Image8& picture) const {
        const std::string name = job.input.lexically_relative(job.folder);
        return {job.folder.empty() ? request_.difference
                                   : request_.difference / (extension_of(name) == ".png" ? name : name + ".png"),
                encode_png(picture, blank_mark())};
    }

    Outcome compare_images(const Job& job, const Goldens& goldens, Worker& worker) const {
        ImageTest test(job, settings_, goldens, options_, worker.inputs);
        test.judging.rule.content = content_of_file(goldens.target);
        test.judging.reads_equal_files = true;
        if (!request_.difference.empty())
            test.judging.draw = job.folder.empty() ? DrawDifference::always : DrawDifference::on_failure;
        Outcome outcome = test.run();
        const FileComparison& comparison = test.judgement.file;
        if (job.folder.empty() && outcome.notes.empty()) outcome.notes = {summarize(comparison)};
        if (!request_.difference.empty() && comparison.difference.count() > 0)
            outcome.files.push_back(difference_file(job, comparison.difference));
        Json& record = outcome.details.set("pair", comparison_record(comparison));
        if (test.judgement.passing_tolerance) record.set("passing_tolerance", *test.judgement.passing_tolerance);
        return outcome;
    }

    Outcome compare_models(const Job& job, Worker& worker) const {
        const bool has_sheet = !request_.difference.empty();
        const ModelPair pair{{expected_of(job), job.folder.empty() ? Path() : request_.expected, {}, job.model_folders},
                             {job.input, job.folder, {}, job.model_folders},
                             nullptr,
                             has_sheet || !options_.results_folder.empty(),
                             has_sheet && job.folder.empty()};
        const ModelReview review = review_models(pair, *scene_, {.tolerance = options_.tolerance.value_or(1)}, worker);
        Outcome outcome = model_outcome(job, review, settings_, options_);
        if (has_sheet && !review.pictures.empty()) outcome.files.push_back(difference_file(job, review.sheet()));
        outcome.details.set(
            "pair",
            Json::Object{{"same", review.is_same}, {"changes", json_array(review.changes)}, {"views", review.views}});
        return outcome;
    }

    const CompareRequest& request_;
    std::shared_ptr<const SceneOptions> scene_;
    const TestOptions& options_;
    TestSettings settings_;
    std::map<std::string, Path> expected_;  // By the actual files.
};

// Makes a test's outcome that of a pair, for printing.
void present(const Job& job, const Path& expected, Outcome& outcome) {
    const bool is_error = outcome.status > Status::different;
    Json pair = is_error ? Json::Object{{"same", false}, {"error", to_string(outcome.diagnostics.back())}}
                         : *outcome.details.find("pair");
    pair.object()->insert(pair.object()->begin(), {{"expected", expected.string()}, {"actual", job.input.string()}});
    outcome.details = std::move(pair);
    if (is_error) outcome.notes.clear();
    if (!is_error && !job.is_image && job.folder.empty())
        outcome.notes.insert(outcome.notes.begin(), outcome.status == Status::done ? "same" : "different");
}

}  // namespace

Status run_compare(const CompareRequest& request, BatchOptions batch, TestOptions options) {
    const bool folders = folder_exists(request.expected) && folder_exists(request.actual);
    if (!folders && (folder_exists(request.expected) || folder_exists(request.actual)))
        throw bad_file(folder_exists(request.expected) ? request.actual : request.expected,
                       "there is no folder of this name", "compare takes two images, two models, or two folders");
    if (!folders && !request.difference.empty() && extension_of(request.difference) != ".png")
        throw bad_usage("--diff takes the name of a .png file");
    batch.in_order = true;
    batch.console.notes_only = !folders;
    options.golden_folder = folders                              ? request.expected
                            : request.expected.has_parent_path() ? request.expected.parent_path()
                                                                 : ".";
    TestRun run(batch, options, [](const Path&) { return false; },
                {"--diff", folders ? Path() : request.difference, {".png"}}, {request.expected, request.actual});
    run.results.is_of_compare = true;
    if (folders && !request.difference.empty()) run.guard.check(request.difference);

    Pairs pairs(request, batch.scene, options);
    const JobHandler handler{
        .writes_outputs = false,
        .run_unloaded = [&](const Job& job, Worker& worker) { return pairs.compare(job, worker); },
        .collect =
            [&](const Job&, Outcome& outcome) {
                for (const auto& [path, hash] : outcome.inputs)
                    if (!outcome.files.empty()) run.guard.protect_input(path);
            },
        .finish = [&](const Job& job, Outcome& outcome) { present(job, pairs.expected_of(job), outcome); }};
    Console console(batch.console, pairs.models.size() + pairs.images.size());
    if (pairs.models.size() > 0) run.run(pairs.models, handler, console);
    // A model's textures have been judged on the model.
    console.leave_out(std::erase_if(pairs.images.entries, [&](const Plan::Entry& entry) {
        const Job& job = pairs.images.scenes[entry.scene];
        return run.images_read.contains(resolved(job.input)) ||
               run.images_read.contains(resolved(pairs.expected_of(job)));
    }));
    if (pairs.images.size() > 0) run.run(pairs.images, handler, console);
    return run.finish(console);
}

}  // namespace tintype
