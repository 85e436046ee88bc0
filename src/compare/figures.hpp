#pragma once

#include "compare/compare.hpp"

// The figures that are reported beside the verdict. No rule uses them.
namespace tintype::comparing {

struct Tile;

// All zero where the images are equal.
struct ErrorSums {
    std::int64_t differing = 0;
    double largest = 0;
    double squares = 0;
    double dissimilarity = 0;  // 1 - SSIM, summed over pixels.

    ErrorSums& operator+=(const ErrorSums& other);
};

double sum_dissimilarity(const Tile& tile);

void write_figures(const ErrorSums& sums, std::int64_t judged_pixels, Comparison& comparison);

}  // namespace tintype::comparing
