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

bool uses_area_rules(const Settings& settings) {
    return settings.tolerance > 0 && settings.judged_pixels >= least_pixels_for_rules;
}

// A single pixel fails if it differs by `levels` or more.
struct PixelLimit {
    float levels = std::numeric_limits<float>::infinity();
    Rule rule = Rule::patch;  // What mark::failed is reported as. Rule::patch sets that mark too.
};

PixelLimit pixel_limit_for(const Settings& settings, bool strict) {
    if (settings.tolerance <= 0) return {0, Rule::exact};
    PixelLimit limit;
    if (!uses_area_rules(settings)) limit = {float(std::min(tiny_image_limit * settings.tolerance, 1e9)), Rule::pixel};
    return strict && strict_limit < limit.levels ? PixelLimit{strict_limit, Rule::strict} : limit;
}

int tile_rows(const Settings& settings) {
    return (settings.size.y + Plane::height - 1) / Plane::height;
}

Rect tile_area(int x, int row, const Settings& settings) {
    return intersect({x, row * Plane::height, Plane::width, Plane::height}, {0, 0, settings.size.x, settings.size.y});
}

void gather_for_area_rules(Tile& tile, Raster<Cell>& cells, const Settings& settings) {
    measure_neighbourhoods(tile);
    const bool has_failed = gather_patches(tile, settings);
    gather_shade(tile, cells, settings);
    if (has_failed) return;  // Unrelated pictures have no edges or points in common.
    gather_edges(tile, cells, settings);
    gather_patterns(tile, cells, settings);
    gather_points(tile, cells, Counting::changed);
    if (settings.content != Content::color) return;
    gather_widths(tile, cells, Counting::changed);
    gather_spots(tile, cells);
}

ErrorSums gather(const Inputs& inputs, const Settings& settings, float pixel_limit, Evidence& evidence) {
    std::vector<ErrorSums> row_sums(tile_rows(settings));
    parallel_for(tile_rows(settings), 1, [&](int row, int) {
        std::unique_ptr<Tile> tile;
        for (int x = 0; x < settings.size.x; x += Plane::width) {
            const Rect area = tile_area(x, row, settings);
            if (has_equal_bytes(inputs, area)) continue;
            if (!tile) tile = std::make_unique<Tile>();
            load_tile(inputs, area, pixel_limit, *tile, row_sums[row]);
            row_sums[row].dissimilarity += sum_dissimilarity(*tile);
            if (uses_area_rules(settings)) gather_for_area_rules(*tile, evidence.cells, settings);
            store_marks(*tile, evidence);
        }
    });

    ErrorSums sums;  // Added in a fixed order, so that the result does not depend on the number of threads.
    for (const ErrorSums& row : row_sums) sums += row;
    return sums;
}

void judge_points_and_widths(const Inputs& inputs, const Settings& settings, Raster<Cell>& cells) {
    // Where this much has failed already, a second pass would take time and add nothing.
    const auto has_failed = [](const Cell& cell) { return (cell.marks & mark::failed) != 0; };
    const std::int64_t failed = std::ranges::count_if(cells.pixels(), has_failed);
    if (failed > std::ssize(cells.pixels()) / 4) return;
    const bool points = points_fail(cells, failed, settings);
    const bool widths = widths_fail(cells, settings);
    if (!points && !widths) return;
    parallel_for(tile_rows(settings), 1, [&](int row, int) {
        const auto tile = std::make_unique<Tile>();
        ErrorSums unused;
        for (int x = 0; x < settings.size.x; x += Plane::width) {
            load_tile(inputs, tile_area(x, row, settings), PixelLimit{}.levels, *tile, unused);
            if (points) gather_points(*tile, cells, Counting::all);
            if (widths) gather_widths(*tile, cells, Counting::all);
        }
    });
    if (points) judge_points(cells, settings);
    if (widths) judge_widths(cells, settings);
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

void check_ignored_area(glm::ivec2 size, const std::vector<Rect>& ignore) {
    if (!ignores_every_pixel(size, ignore)) return;
    throw bad_usage(fmt::format("the ignored rectangles cover the whole {}x{} image", size.x, size.y),
                    "nothing would be compared; ignore less");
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
    check_ignored_area(size, options.ignore);
    if (has_equal_bytes(inputs, {0, 0, size.x, size.y})) return comparison;

    const Settings settings{options.tolerance, options.content, size, count_judged_pixels(size, options.ignore)};
    Evidence evidence(size);
    const PixelLimit pixel_limit = pixel_limit_for(settings, options.strict);
    write_figures(gather(inputs, settings, pixel_limit.levels, evidence), settings.judged_pixels, comparison);

    if (uses_area_rules(settings)) {
        judge_patches(evidence, settings);
        judge_shade(evidence.cells, settings);
        judge_motion(evidence.cells, settings);
        judge_patterns(evidence.cells, settings);
        judge_points_and_widths(inputs, settings, evidence.cells);
        // Data is not filtered, so its steps say nothing about sharpness.
        if (options.content == Content::color) judge_sharpness(evidence.cells, settings);
        judge_spots(inputs, evidence.cells, settings);
    }
    write_verdict(std::move(evidence), pixel_limit.rule, comparison);
    return comparison;
}

}  // namespace tintype
