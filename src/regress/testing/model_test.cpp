#include "regress/testing/model_test.hpp"

#include "base/text.hpp"
#include "regress/results/comparison_record.hpp"
#include "regress/testing/test_record.hpp"

#include <fmt/core.h>

namespace tintype {

Outcome model_outcome(const Job& job, const ModelReview& review, const TestSettings& settings,
                      const TestOptions& options) {
    TestRecord record(job, settings, options);
    record.outcome.diagnostics = review.warnings;
    record.outcome.notes = review.changes;
    if (!review.is_same) record.add_failure({});
    for (const ViewPictures& view : review.pictures) {
        if (options.results_folder.empty() || view.comparison.same()) break;
        // A variant's name comes from the model, so no file is named after it.
        const std::string stem = fmt::format("{}.view{}", job.name, record.details.images.size() + 1);
        ImageResult& result = record.details.images.emplace_back(
            ImageResult{.golden = stem + ".png", .name = job.name + '.' + replace_all(view.name, "/", " ") + ".png"});
        result.comparison = read_comparison(JsonView(comparison_record(view.comparison)));
        ImageSaver saver = record.saver(stem, result);
        result.expected_view = saver.save_view("expected", view.before);
        result.actual_view = saver.save_view("actual", view.after);
        result.difference_view = saver.save_view("diff", view.difference);
    }
    return record.finish();
}

}  // namespace tintype
