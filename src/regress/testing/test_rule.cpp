#include "regress/testing/test_rule.hpp"

#include "base/limits.hpp"
#include "compare/preview.hpp"
#include "image/convert.hpp"
#include "image/decode.hpp"
#include "image/orientation.hpp"
#include "image/subimages.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

using Mask = std::shared_ptr<const Raster<std::uint8_t>>;

// A pixel is bright if one of its channels, over black, is at least half.
Mask read_mask(const FileRef& file) {
    static Cache<Mask> known({.bytes = 64 << 20, .entries = 16});  // Many tests may share one.
    if (const Mask* mask = known.find(file.path)) return *mask;
    const Image8 image = file.with_error_location([&] {
        const std::string bytes = read_file(file.path, limits::asset_bytes);
        return preview(read_subimages(bytes, file.path)->next().value().image);
    });
    auto mask = std::make_shared<Raster<std::uint8_t>>(image.width(), image.height());
    std::ranges::transform(image.pixels(), mask->data(), [](glm::u8vec4 pixel) {
        return std::uint8_t(std::max({pixel.r, pixel.g, pixel.b}) * pixel.a >= 128 * 255 ? 1 : 0);
    });
    known.insert(file.path, mask, mask->count());
    return mask;
}

// Empty if the input is bad, which its job reports.
std::optional<glm::ivec2> size_of_input(const Job& job, DocumentCache& documents) {
    std::optional<glm::ivec2> size;
    bad_input_of([&] {
        Inputs inputs;
        JobScene unused;
        if (job.is_image)
            size = upright_size(inputs.read(job.input).bytes, job.input);
        else if (const ParsedScene parsed = read_job_scene(job, documents, inputs, unused); parsed.errors.empty())
            size = parsed.scene.image.size();
    });
    return size;
}

std::string hex_color(glm::u8vec4 color) {
    return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b) +
           (color.a == 255 ? "" : fmt::format("{:02x}", color.a));
}

}  // namespace

JudgeOptions judge_options(const TestSettings& settings, const TestOptions& options, glm::ivec2 size) {
    // A test's own tolerance is for the noise between machines, and two revisions are drawn on one.
    const double own = options.against ? std::min(settings.tolerance.value_or(1), 1.0) : settings.tolerance.value_or(1);
    JudgeOptions result{.rule = {.tolerance = options.tolerance.value_or(own),
                                 .ignore = vector_of(settings.ignore,
                                                     [](glm::ivec4 box) {
                                                         return Rect{box.x, box.y, box.z, box.w};
                                                     }),
                                 .mask = settings.mask.empty() ? nullptr : read_mask(settings.mask)},
                        .may_be_strict = !options.tolerance && (options.against || !settings.tolerance),
                        .may_be_unreadable = options.update,
                        .finds_tolerance = !options.update || settings.known_failure,
                        .draw = options.results_folder.empty() ? DrawDifference::never : DrawDifference::on_failure};
    // Rectangles from the command line have no place, and the comparison refuses them itself.
    if (settings.location.origin.source && ignores_every_pixel(size, result.rule))
        settings.location.fail(fmt::format("{} covers all of the {}x{} image, so the test would compare nothing",
                                           settings.mask.empty() ? R"("ignore")" : "what is left out", size.x, size.y),
                               settings.mask.empty() ? "a rectangle is [x, y, width, height] in pixels"
                                                     : "a mask is bright where pixels are left out");
    return result;
}

void check_masks(const Plan& plan, Shard shard, const TestOptions& options, GoldenFinder& finder) {
    DocumentCache documents;
    for (const Plan::Entry& entry : plan.entries) {
        const Job job = plan.job(entry);
        const TestSettings settings = shard.contains(job) ? test_settings_of(job) : TestSettings();
        if (settings.mask.empty()) continue;
        const glm::ivec2 of_mask = read_mask(settings.mask)->size(),
                         size = size_of_input(job, documents).value_or(of_mask);
        if (size == of_mask) continue;
        Goldens goldens =
            options.update || options.against ? Goldens() : finder.find(job, settings, image_names(job)[0]);
        goldens.read();
        if (std::ranges::none_of(goldens.answers, [&](const Golden& golden) {
                return upright_size(golden.bytes, golden.path) == of_mask;
            }))
            throw bad_input(
                {settings.mask.origin.of_value(), settings.mask.pointer,
                 fmt::format("the mask {} is {}x{}, and the image of {} is {}x{}", settings.mask.path.string(),
                             of_mask.x, of_mask.y, job.full_name(), size.x, size.y),
                 "a mask must have its image's size"});
    }
}

std::vector<UnmetPixel> unmet_pixels(const TestSettings& settings, const Image8& image, Encoding encoding) {
    std::vector<UnmetPixel> unmet;
    for (const Expectation& expected : settings.expect) {
        if (!expected.is_of_image()) continue;
        const glm::ivec2 at = *expected.pixel;
        if (at.x >= image.width() || at.y >= image.height())
            expected.location.fail(
                fmt::format("the pixel lies outside the {}x{} image", image.width(), image.height()));
        const glm::vec4 linear(glm::vec3(*expected.color) * expected.color->a, expected.color->a);
        glm::u8vec4 wanted;
        encode_row(&linear, &wanted, 1, encoding);
        const glm::u8vec4 found = image.at(at.x, at.y);
        if (glm::any(glm::greaterThan(glm::abs(glm::dvec4(found) - glm::dvec4(wanted)),
                                      glm::dvec4(expected.allowed_error()))))
            unmet.push_back({at, hex_color(wanted), hex_color(found)});
    }
    return unmet;
}

}  // namespace tintype
