#include "regress/goldens/judge.hpp"

#include "compare/passing_tolerance.hpp"
#include "image/decode.hpp"
#include "image/subimages.hpp"
#include "regress/models/bounds_change.hpp"

namespace tintype {
namespace {

using JudgeOne = std::function<Judgement(const Golden&, const JudgeOptions&)>;

CompareOptions rule_for(const JudgeOptions& options, bool is_strict) {
    CompareOptions rule = options.rule;
    rule.strict = options.may_be_strict && is_strict;
    return rule;
}

auto distance_of(const Judgement& judgement) {
    const Comparison& comparison = judgement.comparison();
    return std::tuple(!judgement.matches(), judgement.is_stale, comparison.expected_size != comparison.actual_size,
                      comparison.failing_pixels, -comparison.psnr);
}

Judgement closest(const Goldens& goldens, const JudgeOptions& options, const JudgeOne& judge_one) {
    std::vector<Judgement> all;
    for (const Golden& golden : goldens.answers) {
        try {
            all.push_back(judge_one(golden, options));
        } catch (const Failure&) {
            if (!options.may_be_unreadable) throw;
            continue;
        }
        if (all.back().matches() && !all.back().is_stale) break;
    }
    if (all.empty()) return {};
    Judgement& best = *std::ranges::min_element(all, {}, distance_of);
    for (const Judgement& failure : all) {
        if (best.matches() || !options.finds_tolerance || !failure.moved.empty()) continue;
        const std::optional<double> tolerance = passing_tolerance(failure.file, [&](double other) {
            JudgeOptions lenient = options;
            lenient.rule.tolerance = other;
            lenient.may_be_strict = false;
            lenient.draw = DrawDifference::never;
            return judge_one(*failure.golden, lenient).file;
        });
        if (tolerance) best.passing_tolerance = std::min(*tolerance, best.passing_tolerance.value_or(*tolerance));
    }
    return std::move(best);
}

}  // namespace

Judgement judge(const Goldens& goldens, const std::shared_ptr<const AnyImage>& drawn, const Provenance& now,
                const JudgeOptions& options) {
    return closest(goldens, options, [&](const Golden& golden, const JudgeOptions& own) {
        const auto expected = std::make_shared<const AnyImage>(decode_image(golden.bytes, golden.path));
        Judgement result{.golden = &golden, .provenance = Provenance::of_golden(golden.bytes)};
        result.is_same_platform = result.provenance && result.provenance->has_same_platform(now);
        // On the golden's own platform there is no driver noise to tolerate.
        const bool is_strict = result.is_same_platform || !golden.strict_reason.empty();
        result.file = compare_pair({expected, drawn, rule_for(own, is_strict)}, own.draw);
        const bool has_bounds = result.provenance && result.provenance->bounds;
        if (has_bounds && now.bounds) result.moved = bounds_change(*result.provenance->bounds, *now.bounds);
        result.is_stale = result.matches() && (!result.is_same_platform || (now.bounds && !has_bounds));
        return result;
    });
}

Judgement judge(const Goldens& goldens, const EncodedImage& file, const JudgeOptions& options) {
    const auto equal = std::ranges::find(goldens.answers, file.bytes, &Golden::bytes);
    if (equal != goldens.answers.end() && options.draw != DrawDifference::always &&
        !(options.reads_equal_files && may_have_subimages(file.bytes, file.name)))
        return {.golden = &*equal, .file = compare_with_itself(file, options.rule), .is_stale = !equal->is_own};
    return closest(goldens, options, [&](const Golden& golden, const JudgeOptions& own) {
        Judgement result{.golden = &golden,
                         .file = compare_encoded({golden.path, golden.bytes}, file,
                                                 rule_for(own, !golden.strict_reason.empty()), own.draw)};
        result.is_stale = result.matches();
        return result;
    });
}

}  // namespace tintype
