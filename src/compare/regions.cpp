#include "compare/regions.hpp"

#include "base/parallel.hpp"

#include <bit>
#include <cstring>
#include <numeric>

namespace tintype::comparing {
namespace {

constexpr int rule_count = int(Rule::spot) + 1;

// The failing pixels of one cell. Each is counted under the first rule that fails it.
struct CellFailure {
    std::array<std::uint8_t, rule_count> pixels{};
    std::uint8_t columns = 0;  // A bit for each column that has a failing pixel.
    std::uint8_t rows = 0;
    std::uint16_t rules = 0;  // A bit for each rule that fails a pixel.
};

// The mark that makes a pixel of this cell fail, for each rule.
std::array<std::uint8_t, rule_count> failing_marks_of(const Cell& cell, Rule pixel_rule) {
    std::array<std::uint8_t, rule_count> rule_marks{};
    rule_marks[int(Rule::non_finite)] = mark::non_finite;
    rule_marks[int(pixel_rule)] |= mark::failed;
    rule_marks[int(Rule::points)] = cell.failing_points;
    rule_marks[int(Rule::shade)] = cell.failing_shade;
    rule_marks[int(Rule::moved)] = cell.failing_moved;
    rule_marks[int(Rule::width)] = cell.failing_width;
    rule_marks[int(Rule::sharpness)] = cell.failing_sharpness;
    rule_marks[int(Rule::spot)] = cell.failing_spot;
    for (std::uint8_t& marks : rule_marks) marks &= cell.marks;
    return rule_marks;
}

// Replaces the cell's marks with 1 where they fail and 0 elsewhere.
CellFailure resolve_cell(Evidence& evidence, int cell_x, int cell_y, Rule pixel_rule) {
    const Cell& cell = evidence.cells.at(cell_x, cell_y);
    CellFailure failure;
    if (cell.marks == 0) return failure;

    // A row of the cell is one word, with a byte for each pixel.
    static_assert(Cell::side == sizeof(std::uint64_t) && std::endian::native == std::endian::little);
    constexpr std::uint64_t ones = 0x0101010101010101;
    const auto one_where_set = [](std::uint64_t bytes) {
        return ((bytes | ((bytes & 127 * ones) + 127 * ones)) >> 7) & ones;
    };

    const auto rule_marks = failing_marks_of(cell, pixel_rule);
    const Rect area = intersect(pixels_of_cell(cell_x, cell_y), bounds_of(evidence.marks));
    std::array<std::uint64_t, Cell::side> marks{};
    std::array<std::uint64_t, Cell::side> failing{};
    for (int y = 0; y < area.height; ++y) std::memcpy(&marks[y], &evidence.marks.at(area.x, area.y + y), area.width);
    for (int rule = 0; rule < rule_count; ++rule) {
        if (rule_marks[rule] == 0) continue;
        failure.rules |= std::uint16_t(1 << rule);
        std::uint64_t column_counts = 0;
        for (int y = 0; y < Cell::side; ++y) {
            const std::uint64_t failed = one_where_set(marks[y] & (rule_marks[rule] * ones));
            column_counts += failed & ~failing[y];
            failing[y] |= failed;
        }
        failure.pixels[rule] = std::uint8_t((column_counts * ones) >> 56);
    }

    std::uint64_t columns = 0;
    for (int y = 0; y < area.height; ++y) {
        std::memcpy(&evidence.marks.at(area.x, area.y + y), &failing[y], area.width);
        columns |= failing[y];
        if (failing[y] != 0) failure.rows |= std::uint8_t(1 << y);
    }
    for (int x = 0; x < Cell::side; ++x) failure.columns |= std::uint8_t(((columns >> (8 * x)) & 1) << x);
    return failure;
}

// Takes the cells that touch `seed`, directly or through others, out of `failures`.
Region take_region(Raster<CellFailure>& failures, glm::ivec2 seed) {
    std::array<std::int64_t, rule_count> pixels{};
    glm::ivec2 low(std::numeric_limits<int>::max());
    glm::ivec2 high(0);
    std::vector<glm::ivec2> pending;
    const auto take = [&](CellFailure& failure, int x, int y) {
        if (failure.rules == 0) return;
        const glm::ivec2 corner = glm::ivec2(x, y) * Cell::side;
        low = glm::min(low, corner + glm::ivec2(std::countr_zero(failure.columns), std::countr_zero(failure.rows)));
        high = glm::max(high, corner + glm::ivec2(std::bit_width(failure.columns), std::bit_width(failure.rows)));
        for (int rule = 0; rule < rule_count; ++rule) pixels[rule] += failure.pixels[rule];
        failure = {};
        pending.emplace_back(x, y);
    };

    take(failures.at(seed.x, seed.y), seed.x, seed.y);
    while (!pending.empty()) {
        const glm::ivec2 cell = pending.back();
        pending.pop_back();
        for_each_in(failures, {cell.x - 1, cell.y - 1, 3, 3}, take);
    }
    return {.bounds = {low.x, low.y, high.x - low.x, high.y - low.y},
            .pixels = std::accumulate(pixels.begin(), pixels.end(), std::int64_t{0}),
            .rule = Rule(std::ranges::max_element(pixels) - pixels.begin())};
}

}  // namespace

void write_verdict(Evidence evidence, Rule pixel_rule, Comparison& comparison) {
    Raster<CellFailure> failures(evidence.cells.width(), evidence.cells.height());
    parallel_for(failures.height(), 32, [&](int begin, int end) {
        for_each_in(failures, {0, begin, failures.width(), end - begin},
                    [&](CellFailure& failure, int x, int y) { failure = resolve_cell(evidence, x, y, pixel_rule); });
    });

    int rules = 0;
    for (const CellFailure& failure : failures.pixels()) rules |= failure.rules;
    if (rules == 0) return;
    for (int rule = 0; rule < rule_count; ++rule) {
        if (rules & (1 << rule)) comparison.tripped.push_back(Rule(rule));
    }

    std::vector<Region>& regions = comparison.regions;
    for_each_in(failures, bounds_of(failures), [&](const CellFailure& failure, int x, int y) {
        if (failure.rules == 0) return;
        const Region region = take_region(failures, {x, y});
        ++comparison.region_count;
        comparison.failing_pixels += region.pixels;
        regions.insert(std::ranges::upper_bound(regions, region.pixels, std::greater{}, &Region::pixels), region);
        if (regions.size() > Comparison::max_regions) regions.pop_back();
    });
    comparison.changed = std::move(evidence.marks);
}

}  // namespace tintype::comparing
