#include "compare/figures.hpp"

#include "compare/tile.hpp"

#include <cmath>

namespace tintype::comparing {
namespace {

// Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment: From Error Visibility to Structural Similarity", 2004,
// on the Rec. 601 luma of one cell. Written in terms of the difference, which keeps its precision when that is small.
double dissimilarity_of_cell(const Tile& tile, int corner) {
    constexpr std::array<float, 3> weights{0.299F / level, 0.587F / level, 0.114F / level};
    constexpr double c1 = (0.01 * 255) * (0.01 * 255);
    constexpr double c2 = (0.03 * 255) * (0.03 * 255);

    // Of s = expected + actual and d = actual - expected.
    Floats s_sum{}, s_squares{}, d_sum{}, d_squares{};
    for (int i = corner; i < corner + Cell::side * Plane::down; i += Plane::down) {
        Floats s{}, d{};
        for (int c = 0; c < 3; ++c) {
            s += weights[c] * __builtin_convertvector(tile.actual[c][i] + tile.expected[c][i], Floats);
            d += weights[c] * __builtin_convertvector(tile.actual[c][i] - tile.expected[c][i], Floats);
        }
        s_sum += s;
        s_squares += s * s;
        d_sum += d;
        d_squares += d * d;
    }

    const double count = -sum_over_cell(corner, [&](int i) { return tile.counted[i]; });
    const auto mean = [count](const Floats& columns) {
        double total = 0;
        for (int lane = 0; lane < lane_count; ++lane) total += columns[lane];
        return total / count;
    };
    const double s_mean = mean(s_sum);
    const double d_mean = mean(d_sum);
    const double s_variance = std::max(0.0, mean(s_squares) - s_mean * s_mean);
    const double d_variance = std::max(0.0, mean(d_squares) - d_mean * d_mean);
    const auto similarity = [](double s, double d, double c) { return (s - d + 2 * c) / (s + d + 2 * c); };
    return count * (1 - similarity(s_mean * s_mean, d_mean * d_mean, c1) * similarity(s_variance, d_variance, c2));
}

}  // namespace

ErrorSums& ErrorSums::operator+=(const ErrorSums& other) {
    differing += other.differing;
    largest = std::max(largest, other.largest);
    squares += other.squares;
    dissimilarity += other.dissimilarity;
    return *this;
}

double sum_dissimilarity(const Tile& tile) {
    double total = 0;
    for (int y = 0; y < tile.area.height; y += Cell::side) {
        for (int x = 0; x < tile.area.width; x += Cell::side) {
            const int corner = Plane::index(x, y);
            if (any_in_cell(corner, [&](int i) { return tile.error[i]; })) total += dissimilarity_of_cell(tile, corner);
        }
    }
    return total;
}

void write_figures(const ErrorSums& sums, std::int64_t judged_pixels, Comparison& comparison) {
    if (sums.differing == 0) return;
    const auto pixels = double(judged_pixels);
    comparison.differing_pixels = sums.differing;
    comparison.max_error = sums.largest;
    // Alpha's errors add to those of the three colours, so opaque images get the usual RGB figure.
    if (sums.squares > 0) comparison.psnr = 10 * std::log10(255.0 * 255.0 * 3 * pixels / sums.squares);
    comparison.ssim = 1 - sums.dissimilarity / pixels;
}

}  // namespace tintype::comparing
