#include "compare/compare.hpp"

#include "base/diagnostics.hpp"
#include "base/parallel.hpp"
#include "compare/regions.hpp"
#include "compare/rules.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

using namespace comparing;

// With fewer pixels than this, neighbourhoods and averages mean too little, so each pixel is judged alone.
constexpr int least_pixels_for_rules = 64;
constexpr double tiny_image_limit = 2.5;  // In levels.
constexpr float strict_limit = 2.001F;    // In levels. The fraction keeps float rounding from failing exactly 2.

bool uses_area_rules(const Scope& scope) {
    return scope.tolerance > 0 && scope.judged_pixels >= least_pixels_for_rules;
}

// A single pixel fails if it differs by `levels` or more.
struct PixelLimit {
    float levels = std::numeric_limits<float>::infinity();
    Rule rule = Rule::patch;  // What mark::outright is reported as. Rule::patch sets that mark too.
};

PixelLimit pixel_limit_for(const Scope& scope, bool strict) {
    if (scope.tolerance <= 0) return {0, Rule::exact};
    PixelLimit limit;
    if (!uses_area_rules(scope)) limit = {float(std::min(tiny_image_limit * scope.tolerance, 1e9)), Rule::pixel};
    return strict && strict_limit < limit.levels ? PixelLimit{strict_limit, Rule::strict} : limit;
}

ErrorSums gather(const Inputs& inputs, const Scope& scope, float pixel_limit, Evidence& evidence) {
    const int rows = (scope.size.y + Plane::height - 1) / Plane::height;
    std::vector<ErrorSums> row_sums(rows);

    parallel_for(rows, 1, [&](int row, int) {
        std::unique_ptr<Tile> tile;
        for (int x = 0; x < scope.size.x; x += Plane::width) {
            const Rect area =
                intersect({x, row * Plane::height, Plane::width, Plane::height}, bounds_of(evidence.marks));
            if (has_equal_bytes(inputs, area)) continue;
            if (!tile) tile = std::make_unique<Tile>();
            load_tile(inputs, area, pixel_limit, *tile, row_sums[row]);
            row_sums[row].dissimilarity += sum_dissimilarity(*tile);
            if (uses_area_rules(scope)) {
                measure_neighbourhoods(*tile);
                const bool transformed = gather_patches(*tile, scope);
                gather_shade(*tile, evidence.cells, scope);
                // Unrelated pictures have no edges in common.
                if (!transformed) gather_edges(*tile, evidence.cells, scope);
            }
            store_marks(*tile, evidence);
        }
    });

    ErrorSums sums;  // Added in a fixed order, so that the threads do not show in the last digit.
    for (const ErrorSums& row : row_sums) sums += row;
    return sums;
}

void write_size_mismatch(Comparison& comparison) {
    const auto area = [](glm::ivec2 size) { return std::int64_t{size.x} * size.y; };
    comparison.tripped = {Rule::size};
    comparison.differing_pixels = std::max(area(comparison.expected_size), area(comparison.actual_size));
    comparison.failing_pixels = comparison.differing_pixels;
    comparison.max_error = 255;
    comparison.psnr = 0;
    comparison.ssim = 0;
}

}  // namespace

bool ignores_every_pixel(glm::ivec2 size, const std::vector<Rect>& ignore) {
    return !ignore.empty() && count_judged_pixels(size, ignore) == 0;
}

Comparison compare(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options) {
    Comparison comparison;
    comparison.expected_size = size_of(expected);
    comparison.actual_size = size_of(actual);
    if (comparison.expected_size != comparison.actual_size) {
        write_size_mismatch(comparison);
        return comparison;
    }

    const Inputs inputs{expected, actual, options};
    const glm::ivec2 size = comparison.expected_size;
    if (ignores_every_pixel(size, options.ignore))
        throw bad_usage(fmt::format("the ignored rectangles cover the whole {}x{} image", size.x, size.y),
                        "nothing would be compared; ignore less");
    if (has_equal_bytes(inputs, {0, 0, size.x, size.y})) return comparison;

    const Scope scope{options.tolerance, options.content, size, count_judged_pixels(size, options.ignore)};
    Evidence evidence(size);
    const PixelLimit pixel_limit = pixel_limit_for(scope, options.strict);
    write_figures(gather(inputs, scope, pixel_limit.levels, evidence), scope.judged_pixels, comparison);

    if (uses_area_rules(scope)) {
        judge_patches(evidence, scope);
        judge_shade(evidence.cells, scope);
        judge_motion(evidence.cells, scope);
        // Data is not filtered, so its steps say nothing about sharpness.
        if (options.content == Content::color) judge_sharpness(evidence.cells, scope);
    }
    write_verdict(std::move(evidence), pixel_limit.rule, comparison);
    return comparison;
}

}  // namespace tintype
