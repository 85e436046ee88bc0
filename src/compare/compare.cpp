#include "compare/compare.hpp"

#include "base/parallel.hpp"
#include "compare/regions.hpp"
#include "compare/rules.hpp"

namespace tintype {
namespace {

using namespace comparing;

// With fewer pixels than this there are no neighbours to excuse a pixel and no areas to average.
constexpr int least_pixels_for_rules = 64;
constexpr double tiny_image_limit = 2.5;  // In levels.

// The rule that fails a pixel outright. All but `patch` judge each pixel alone, and replace the other rules.
Rule outright_rule_for(const Scope& scope) {
    if (scope.tolerance <= 0) return Rule::exact;
    return scope.judged_pixels < least_pixels_for_rules ? Rule::pixel : Rule::patch;
}

ErrorSums gather(const Inputs& inputs, const Scope& scope, Evidence& evidence) {
    const bool by_pixel = outright_rule_for(scope) != Rule::patch;
    const float pixel_limit =
        by_pixel ? float(std::min(tiny_image_limit * scope.tolerance, 1e9)) : std::numeric_limits<float>::infinity();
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
            if (!by_pixel) {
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
    if (has_equal_bytes(inputs, {0, 0, size.x, size.y})) return comparison;

    const Scope scope{options.tolerance, options.content, size, count_judged_pixels(size, options.ignore)};
    Evidence evidence(size);
    write_figures(gather(inputs, scope, evidence), scope.judged_pixels, comparison);

    const Rule outright_rule = outright_rule_for(scope);
    if (outright_rule == Rule::patch) {
        judge_patches(evidence, scope);
        judge_shade(evidence.cells, scope);
        judge_motion(evidence.cells, scope);
        // Data is not filtered, so its steps say nothing about sharpness.
        if (options.content == Content::color) judge_sharpness(evidence.cells, scope);
    }
    write_verdict(std::move(evidence), outright_rule, comparison);
    return comparison;
}

}  // namespace tintype
