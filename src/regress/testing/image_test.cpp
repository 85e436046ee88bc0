#include "regress/testing/image_test.hpp"

#include "compare/preview.hpp"
#include "image/orientation.hpp"
#include "image/png_chunks.hpp"
#include "image/subimages.hpp"
#include "regress/results/comparison_record.hpp"
#include "regress/testing/test_rule.hpp"
#include "regress/testing/unchanged.hpp"

namespace tintype {
namespace {

bool has_one_color(const AnyImage& image) {
    return std::visit(
        [](const auto& raster) {
            return std::ranges::all_of(raster.pixels(), [first = raster.at(0, 0)](auto pixel) {
                return pixel == first || (pixel.a == 0 && first.a == 0);
            });
        },
        image);
}

}  // namespace

ImageTest::ImageTest(const Job& job, const TestSettings& settings, const Goldens& goldens, const TestOptions& options,
                     Inputs& inputs)
    : job_(job), settings_(settings), goldens_(goldens), options_(options),
      data_(inputs.read(job.input)), file_{job.input, data_.bytes} {
    for (const Expectation& expected : settings.expect)
        if (!expected.is_of_image())
            expected.location.fail(job.name + " is an image, so it has no targets and no buffers");
    judging = judge_options(settings, options, upright_size(file_.bytes, job.input));
    judging.rule.content = content_of_file(job.input);
}

// The first picture. All of the file is decoded, so that a damaged one cannot become a golden.
const ComparedPair& ImageTest::picture() {
    if (picture_.actual) return picture_;
    if (may_have_subimages(file_.bytes, file_.name)) {
        const FileComparison whole =
            compare_encoded(file_, file_, {.content = judging.rule.content}, DrawDifference::always);
        has_one_picture_ = !whole.frame && whole.layers.size() == 1;
        return picture_ = whole.pair;
    }
    if (judgement.file.pair.actual && !judgement.file.frame && settings_.expect.empty())
        return picture_ = judgement.file.pair;
    return picture_ = {nullptr,
                       std::make_shared<const AnyImage>(read_subimages(file_.bytes, file_.name)->next().value().image),
                       judging.rule};
}

Outcome ImageTest::run() {
    const Json block = job_.test_block();
    const std::string key = test_key(data_.hash, &block, settings_, options_);
    const auto is_equal = [&](const Golden& golden) { return settings_.expect.empty() && golden.bytes == file_.bytes; };
    if (std::optional<Outcome> unchanged = known_success(key, {&goldens_, 1}, options_, is_equal)) return *unchanged;

    judgement = judge(goldens_, file_, judging);
    TestRecord record(job_, settings_, options_);
    if (!settings_.expect.empty()) record.expect_pixels(preview(*picture().actual), Encoding::srgb);
    if (!judgement.matches() && !options_.results_folder.empty())
        record.set_blank(has_one_color(*picture().actual) && has_one_picture_);
    record.add({.goldens = goldens_,
                .judgement = judgement,
                .picture = [&] { return picture(); },
                .file = [&] { return std::string(file_.bytes); },
                .is_plain_png = is_png(file_.bytes) && extension_of(job_.input) == ".png" &&
                                !may_have_subimages(file_.bytes, file_.name) && exif_orientation(file_.bytes) == 1});
    return record.finish(success_key(key, {&goldens_, 1}));
}

Outcome absent_image(const Job& job, const TestSettings& settings, const Goldens& goldens, const TestOptions& options,
                     std::string note) {
    TestRecord record(job, settings, options);
    record.outcome.notes.push_back(std::move(note));
    record.add_without_image(goldens);
    return record.finish();
}

}  // namespace tintype
