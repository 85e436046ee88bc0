#pragma once

#include "compare/tile.hpp"

#include <cmath>

// Each rule first gathers evidence from the tiles that differ, then judges the whole image by it.
namespace tintype::comparing {

constexpr int rounding = 3 * level / 2;  // Drivers round differently, at more than one stage.

// The options and sizes that the rules depend on.
struct Settings {
    double tolerance = 1;
    Content content = Content::color;
    glm::ivec2 size{};
    std::int64_t judged_pixels = 0;

    // The worst noise that occurs anywhere in an image grows with the logarithm of its area. So the limits for
    // small areas are widened by this factor: 1 up to 256x256, 1.3 at 1080p, and never over 1.5.
    double size_factor() const {
        return std::clamp(1 + 0.06 * std::log2(double(judged_pixels) / (256 * 256)), 1.0, 1.5);
    }
};

// Fills the tile's `contrast` and `excess`, which the functions below read.
void measure_neighbourhoods(Tile& tile);

// Returns whether much of the tile has failed already.
bool gather_patches(Tile& tile, const Settings& settings);
void judge_patches(Evidence& evidence, const Settings& settings);

void gather_shade(Tile& tile, Raster<Cell>& cells, const Settings& settings);
void judge_shade(Raster<Cell>& cells, const Settings& settings);

// Both for Rule::moved and for Rule::sharpness.
void gather_edges(Tile& tile, Raster<Cell>& cells, const Settings& settings);
void judge_motion(Raster<Cell>& cells, const Settings& settings);
void judge_sharpness(Raster<Cell>& cells, const Settings& settings);

// Also for Rule::moved: fine patterns that moved by less than a pixel, or onto their own inverse.
void gather_patterns(Tile& tile, Raster<Cell>& cells, const Settings& settings);
void judge_patterns(Raster<Cell>& cells, const Settings& settings);

void gather_spots(const Tile& tile, Raster<Cell>& cells);
// Last: it leaves out what other rules have failed.
void judge_spots(const Inputs& inputs, Raster<Cell>& cells, const Settings& settings);

// Rule::points and Rule::width ask what share of the points or lines changed. Counting those that did not change is
// slow, so it is done in a second pass over the whole image, and only if the rule fails without them.
enum class Counting { changed, all };

void gather_points(const Tile& tile, Raster<Cell>& cells, Counting counting);
bool points_fail(Raster<Cell>& cells, std::int64_t failed_cells, const Settings& settings);
void judge_points(Raster<Cell>& cells, const Settings& settings);

void gather_widths(const Tile& tile, Raster<Cell>& cells, Counting counting);
bool widths_fail(const Raster<Cell>& cells, const Settings& settings);
void judge_widths(Raster<Cell>& cells, const Settings& settings);

}  // namespace tintype::comparing
