#pragma once

#include "compare/tile.hpp"

// Each rule first gathers evidence from the tiles that differ, then judges the whole image by it.
namespace tintype::comparing {

constexpr int rounding = 3 * level / 2;  // Drivers round differently, at more than one stage.

// What a rule needs to know beside the evidence.
struct Scope {
    double tolerance = 1;
    glm::ivec2 size{};
    std::int64_t judged_pixels = 0;
};

// Comes before the gathering.
void measure_neighbourhoods(Tile& tile);

void gather_patches(Tile& tile, const Scope& scope);
void judge_patches(Evidence& evidence, const Scope& scope);

void gather_shade(Tile& tile, Raster<Cell>& cells, const Scope& scope);
void judge_shade(Raster<Cell>& cells, const Scope& scope);

// Both for Rule::moved and for Rule::sharpness.
void gather_edges(Tile& tile, Raster<Cell>& cells);
void judge_motion(Raster<Cell>& cells, const Scope& scope);
void judge_sharpness(Raster<Cell>& cells, const Scope& scope);

}  // namespace tintype::comparing
