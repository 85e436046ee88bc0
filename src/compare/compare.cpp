#include "compare/compare.hpp"

#include "base/diagnostics.hpp"
#include "base/parallel.hpp"
#include "compare/file_pair.hpp"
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

// The limits follow from `judged_pixels`.
Comparison apply_rules(const Inputs& inputs, std::int64_t judged_pixels) {
    Comparison comparison;
    comparison.expected_size = comparison.actual_size = size_of(inputs.expected);

    const CompareOptions& options = inputs.options;
    const glm::ivec2 size = comparison.expected_size;
    if (has_equal_bytes(inputs, {0, 0, size.x, size.y})) return comparison;

    const Settings settings{options.tolerance, options.content, size, judged_pixels};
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
    // Below tolerance 1, a patch may fail by less than the strict limit.
    const bool is_below_limit = comparison.max_error < pixel_limit.levels;
    write_verdict(std::move(evidence), is_below_limit ? Rule::patch : pixel_limit.rule, comparison);
    return comparison;
}

AnyImage cropped(const AnyImage& image, Rect area) {
    return std::visit(
        [&]<class Image>(const Image& whole) -> AnyImage {
            Image part(area.width, area.height);
            for (int y = 0; y < area.height; ++y) std::copy_n(&whole.at(area.x, area.y + y), area.width, part.row(y));
            return part;
        },
        image);
}

Comparison compare_overlap(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options) {
    const glm::ivec2 overlap = glm::min(size_of(expected), size_of(actual));
    Comparison comparison;
    if (count_judged_pixels(overlap, options) > 0) {
        comparison = compare(cropped(expected, {0, 0, overlap.x, overlap.y}),
                             cropped(actual, {0, 0, overlap.x, overlap.y}), options);
    } else {
        const auto area = [](glm::ivec2 size) { return std::int64_t{size.x} * size.y; };
        comparison.differing_pixels = std::max(area(size_of(expected)), area(size_of(actual)));
        comparison.failing_pixels = comparison.differing_pixels;
        comparison.max_error = 255;
        comparison.psnr = comparison.ssim = 0;
    }
    comparison.tripped.insert(comparison.tripped.begin(), Rule::size);
    comparison.expected_size = size_of(expected);
    comparison.actual_size = size_of(actual);
    return comparison;
}

}  // namespace

bool ignores_every_pixel(glm::ivec2 size, const CompareOptions& options) {
    return (!options.ignore.empty() || options.mask) && count_judged_pixels(size, options) == 0;
}

void check_ignored_area(glm::ivec2 size, const CompareOptions& options) {
    if (!ignores_every_pixel(size, options)) return;
    throw bad_usage(fmt::format("the ignored {} cover the whole {}x{} image", options.mask ? "pixels" : "rectangles",
                                size.x, size.y),
                    "nothing would be compared; ignore less");
}

Comparison compare(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options) {
    if (size_of(expected) != size_of(actual)) return compare_overlap(expected, actual, options);
    check_ignored_area(size_of(expected), options);
    return apply_rules({expected, actual, options}, count_judged_pixels(size_of(expected), options));
}

bool part_passes(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options, Rect part) {
    const glm::ivec2 size = size_of(expected), extent(part.width, part.height);
    const CompareOptions shifted = scaled_options(options, glm::dvec2(part.x, part.y), extent, extent);
    return apply_rules({cropped(expected, part), cropped(actual, part), shifted}, std::int64_t{size.x} * size.y).same();
}

}  // namespace tintype
