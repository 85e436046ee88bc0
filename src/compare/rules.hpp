#pragma once

#include "compare/tile.hpp"

#include <cmath>

// Each rule first gathers evidence from the tiles that differ, then judges the whole image by it.
namespace tintype::comparing {

constexpr int rounding = 3 * level / 2;  // Drivers round differently, at more than one stage.

// What a rule needs to know beside the evidence.
struct Scope {
    double tolerance = 1;
    Content content = Content::color;
    glm::ivec2 size{};
    std::int64_t judged_pixels = 0;

    // More pixels give chance more tries, and the worst of them grows with the logarithm of their number. Limits for
    // small areas are widened by this factor: 1 up to 256x256, 1.3 at 1080p, and never over 1.5.
    double chance() const { return std::clamp(1 + 0.06 * std::log2(double(judged_pixels) / (256 * 256)), 1.0, 1.5); }
};

// Comes before the gathering.
void measure_neighbourhoods(Tile& tile);

// Returns whether much of the tile has failed already.
bool gather_patches(Tile& tile, const Scope& scope);
void judge_patches(Evidence& evidence, const Scope& scope);

void gather_shade(Tile& tile, Raster<Cell>& cells, const Scope& scope);
void judge_shade(Raster<Cell>& cells, const Scope& scope);

// Both for Rule::moved and for Rule::sharpness.
void gather_edges(Tile& tile, Raster<Cell>& cells, const Scope& scope);
void judge_motion(Raster<Cell>& cells, const Scope& scope);
void judge_sharpness(Raster<Cell>& cells, const Scope& scope);

// Also for Rule::moved: fine patterns that moved by less than a pixel, or onto their own inverse.
void gather_patterns(Tile& tile, Raster<Cell>& cells, const Scope& scope);
void judge_patterns(Raster<Cell>& cells, const Scope& scope);

// Rule::points and Rule::width ask what share of the points or lines changed. Counting those that did not change is
// slow, so it is done in a second pass over the whole image, and only if the rule fails without them.
enum class Counting { changed, all };

void gather_points(const Tile& tile, Raster<Cell>& cells, Counting counting);
bool points_fail(Raster<Cell>& cells, const Scope& scope);
void judge_points(Raster<Cell>& cells, const Scope& scope);

void gather_widths(const Tile& tile, Raster<Cell>& cells, Counting counting);
bool widths_fail(const Raster<Cell>& cells, const Scope& scope);
void judge_widths(Raster<Cell>& cells, const Scope& scope);

}  // namespace tintype::comparing
