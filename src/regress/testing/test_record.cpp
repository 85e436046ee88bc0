#include "regress/testing/test_record.hpp"

#include "base/hash.hpp"
#include "compare/difference_image.hpp"
#include "compare/preview.hpp"
#include "image/subimages.hpp"
#include "regress/results/comparison_record.hpp"
#include "regress/testing/explain.hpp"
#include "regress/testing/test_rule.hpp"

#include <fmt/core.h>

#include <utility>

namespace tintype {
namespace {

// Why the image cannot be written to its golden's place, or "".
std::string obstacle_for(const Goldens& goldens) {
    if (goldens.target.empty()) return R"(no pattern of "golden" names a file for a new golden)";
    const auto format_of = [](const Path& path) { return extension_of(path) == ".jpeg" ? ".jpg" : extension_of(path); };
    if (format_of(goldens.target) == format_of(goldens.name)) return {};
    return fmt::format("{} is of another format, so the image cannot take its place", goldens.target.string());
}

}  // namespace

void TestRecord::fail_with(const std::vector<std::string>& notes) {
    has_fault_ = has_fault_ || !notes.empty();
    std::ranges::copy(notes, std::back_inserter(outcome.notes));
}

void TestRecord::add_failure(std::vector<std::string> notes) {
    any_different_ = any_left_ = true;
    is_acceptable_ = false;
    std::ranges::move(notes, std::back_inserter(outcome.notes));
}

void TestRecord::expect_pixels(const Image8& image, Encoding encoding) {
    unmet_pixels_ = unmet_pixels(settings_, image, encoding);
    for (const auto& [at, wanted, found] : unmet_pixels_)
        fail_with({fmt::format("pixel ({}, {}) is {}, and the {} expects {}", at.x, at.y, found,
                               job_.is_image ? "test" : "scene", wanted)});
}

void TestRecord::set_blank(bool is_blank) {
    // Expected pixels check the image's content, so it may be blank without `allow_blank`.
    is_blank_ = is_blank && !settings_.allow_blank && settings_.expect.empty();
}

Path TestRecord::stem_of(const Goldens& goldens) const {
    return job_.is_image ? Path(job_.name) : Path(goldens.name).replace_extension();
}

ImageResult TestRecord::result_for(const Goldens& goldens, const Golden* compared) {
    const Path base = absolute_normal(goldens.is_in_place ? "." : options_.golden_folder);
    const auto below_base = [&](const Path& path) { return absolute_normal(path).lexically_relative(base).string(); };
    // `accept` takes results from other machines, so it writes only beneath the working folder.
    const bool is_reachable = !goldens.target.empty() && is_within(absolute_normal(goldens.target), base);
    ImageResult result{.golden = is_reachable ? below_base(goldens.target) : goldens.name.string(),
                       .is_in_place = is_reachable && goldens.is_in_place};
    if (const auto old = std::ranges::find(goldens.answers, goldens.target, &Golden::path);
        old != goldens.answers.end())
        result.golden_hash = content_hash(old->bytes);
    if (result.golden != goldens.name) result.name = goldens.name;
    if (compared != nullptr && (compared->path != goldens.target || !is_reachable))
        result.compared = options_.against ? job_.input : compared->path;
    if (is_reachable && any_different_) {
        const Path usual = numbered(goldens.target, 2);
        const Path free = count_up(goldens.alternative.empty() ? usual : goldens.alternative, name_is_taken);
        if (free != usual) result.alternative = below_base(free);
    }
    if (!is_reachable && !goldens.target.empty() && any_left_ && is_acceptable_)
        outcome.notes.emplace_back("its golden lies outside the working folder, so only -u can write it");
    is_acceptable_ = is_acceptable_ && is_reachable;
    return result;
}

void TestRecord::add(const TestedImage& image) {
    const Goldens& goldens = image.goldens;
    Judgement& judgement = image.judgement;
    const Golden* golden = judgement.golden;
    const bool matches = judgement.matches(), is_picture = job_.is_image || goldens.name.extension() == ".png";
    any_missing_ = any_missing_ || golden == nullptr;
    any_different_ = any_different_ || (golden != nullptr && !matches);
    const bool is_wanted = matches ? options_.refresh && judgement.is_stale
                                   : options_.update && (golden == nullptr || !settings_.known_failure);
    const std::string obstacle = options_.against ? "" : obstacle_for(goldens);
    const bool writes = is_wanted && can_become_golden() && obstacle.empty();
    any_left_ = any_left_ || (!matches && !writes);

    // Only a test's first failure is followed to its causes.
    if (!judgement.moved.empty() && !is_explained_) outcome.notes.push_back(judgement.moved);
    if (matches || !writes) explain(image);
    if (!matches && !obstacle.empty()) add_failure({obstacle});

    ImageResult result = result_for(goldens, golden);
    if (is_picture) result.unmet_pixels = unmet_pixels_;
    result.passing_tolerance = judgement.passing_tolerance;
    if (writes) {
        outcome.files.push_back({matches && golden->is_own ? golden->path : goldens.target, image.file()});
        any_written_ = true;
    }
    const bool saves = !options_.results_folder.empty();
    if (saves && (writes || !matches || (is_picture && has_fault_)))
        save(image, result, writes ? outcome.files.back().bytes : image.file());
    else if (const ComparedPair& pair = judgement.file.pair; saves && is_picture && pair.actual)
        saver(stem_of(goldens), result).save_thumbnail(*pair.actual, pair.options.content);
    if (golden != nullptr) result.comparison = read_comparison(JsonView(comparison_record(judgement.comparison())));
    details.images.push_back(std::move(result));
}

void TestRecord::add_without_image(const Goldens& goldens) {
    is_absent_ = true;
    add_failure({});
    const Golden& golden = goldens.answers.at(0);
    ImageResult& result = details.images.emplace_back(result_for(goldens, &golden));
    // The picture only helps to tell which image is meant.
    if (!options_.results_folder.empty())
        bad_input_of([&] {
            const Image8 picture = preview(read_subimages(golden.bytes, golden.path)->next().value().image);
            result.expected_view = saver(stem_of(goldens), result).save_view("expected", picture);
        });
}

void TestRecord::explain(const TestedImage& image) {
    const Judgement& judgement = image.judgement;
    std::ranges::move(judgement_notes(judgement, image.goldens, job_, options_), std::back_inserter(outcome.notes));
    if (judgement.golden != nullptr && !judgement.matches() && !std::exchange(is_explained_, true) && image.causes)
        std::ranges::move(image.causes(), std::back_inserter(outcome.notes));
}

void TestRecord::save(const TestedImage& image, ImageResult& result, std::string file) {
    ImageSaver files = saver(stem_of(image.goldens), result);
    const FileComparison& comparison = image.judgement.file;
    const std::string extension = extension_of(image.goldens.name);
    files.offer(std::move(file), extension);
    if (image.is_plain_png && !comparison.pair.expected) result.actual_view = result.actual;
    if (!result.actual_view.empty()) return;
    const ComparedPair pair = comparison.pair.actual ? comparison.pair : image.picture();
    const Content content = pair.options.content;
    result.actual_view =
        image.is_plain_png ? result.actual
                           : files.save_view(extension == ".png" ? "shown" : "actual", preview(*pair.actual, content));
    if (!comparison.pair.expected) return;
    result.expected_view = files.save_view("expected", preview(*pair.expected, content));
    // That of a comparison which has passed is drawn only here.
    result.difference_view = comparison.difference.count() > 0
                                 ? files.save_view("diff", comparison.difference)
                                 : files.save_view("diff", difference_image(*pair.expected, *pair.actual,
                                                                            comparison.comparison(), pair.options));
}

Outcome TestRecord::finish(const std::string& success_key) {
    if (any_left_ && is_blank_ && !options_.against)
        outcome.notes.push_back("the image is blank, so it cannot become a golden without " +
                                (job_.is_image ? R"("tests": {)" + to_compact_json(job_.name) +
                                                     R"(: {"allow_blank": true}} in tintype.json)"
                                               : R"("test": {"allow_blank": true})"));
    const bool fails = has_fault_ || (any_different_ && any_left_);
    outcome.verdict = fails          ? Verdict::failed
                      : any_left_    ? (options_.against ? Verdict::new_test : Verdict::missing)
                      : any_written_ ? Verdict::updated
                                     : Verdict::passed;
    if (const std::optional<std::string>& reason = settings_.known_failure; reason && !is_absent_) {
        const std::string ending = reason->empty() ? "" : ": " + *reason;
        if (outcome.verdict == Verdict::passed)
            outcome.notes.push_back("it matches, although it is listed as a known failure" + ending);
        if (fails && (has_fault_ || !any_missing_)) {
            outcome.verdict = Verdict::known_failure;
            outcome.notes.insert(outcome.notes.begin(), "known failure" + ending);
        }
    }
    if (outcome.verdict == Verdict::failed || outcome.verdict == Verdict::missing) outcome.status = Status::different;
    details.acceptable = outcome.status == Status::different && can_become_golden() && is_acceptable_;
    if (outcome.verdict == Verdict::passed) details.success_key = success_key;
    outcome.details = details.to_json();
    return std::move(outcome);
}

}  // namespace tintype
