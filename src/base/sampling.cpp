#include "base/sampling.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tintype {
namespace {

// The squared distance between the two closest points of the lattice (i, i * step mod count), on a torus.
int lattice_spacing(int step, int count) {
    int closest = 2 * count * count;
    for (int i = 1; i <= count / 2 && i * i < closest; ++i) {
        const int y = std::min(i * step % count, count - i * step % count);
        closest = y == 0 ? 0 : std::min(closest, i * i + y * y);
    }
    return closest;
}

// Each sample's row: a rank-1 lattice with the widest spacing (Dammertz and Keller, "Image Synthesis by Rank-1
// Lattices", 2008). The only lattices of 4 or 6 points with a row each are diagonal lines, so those are listed.
std::vector<int> sample_rows(int count) {
    if (count == 4) return {1, 3, 0, 2};
    if (count == 6) return {2, 5, 0, 3, 1, 4};
    int step = 1;
    for (int candidate = 2; candidate < count; ++candidate)
        if (std::gcd(candidate, count) == 1 && lattice_spacing(candidate, count) > lattice_spacing(step, count))
            step = candidate;
    std::vector<int> rows(count);
    for (int i = 0; i < count; ++i) rows[i] = (i * step + step / 2) % count;
    return rows;
}

// Preserves area: x becomes the squared radius, and y the angle in turns.
glm::dvec2 square_to_disc(glm::dvec2 point) {
    const double angle = 2 * std::numbers::pi * point.y;
    return std::sqrt(point.x) * glm::dvec2(std::cos(angle), std::sin(angle));
}

}  // namespace

std::vector<glm::dvec2> pixel_sample_offsets(int count, int seed) {
    const std::vector<int> rows = sample_rows(count);
    const int shift_x = seed % count;
    const int shift_y = seed == 0 ? 0 : int(pcg_hash(seed) % count);
    std::vector<glm::dvec2> offsets;
    offsets.reserve(count);
    for (int i = 0; i < count; ++i)
        offsets.push_back((glm::dvec2((i + shift_x) % count, (rows[i] + shift_y) % count) + 0.5) / double(count) - 0.5);
    return offsets;
}

glm::dvec2 hammersley(int index, int count) {
    double radical_inverse = 0;
    double digit = 0.5;
    for (int bits = index; bits != 0; bits /= 2, digit /= 2) radical_inverse += (bits % 2) * digit;
    return {(index + 0.5) / count, radical_inverse};
}

double interval_sample(int index, int count, int dimension) {
    int stride = int(std::fmod(std::sqrt(2.0 + 3 * dimension) * std::numbers::phi, 1.0) * count);
    while (std::gcd(stride, count) != 1) ++stride;
    return ((index * stride + dimension) % count + 0.5) / count - 0.5;
}

// The points are a Fibonacci lattice, which becomes Vogel's spiral on the disc.
glm::dvec2 disc_sample(int index, int count, int dimension) {
    if (count == 1) return {0, 0};
    const double fraction = interval_sample(index, count, dimension) + 0.5;
    return square_to_disc({fraction, fraction * count * std::numbers::phi + 0.37 * dimension});
}

CameraSample camera_sample(int index, int count, bool shutter_is_open) {
    if (!shutter_is_open) return {.lens = disc_sample(index, count, 1)};
    // For some counts, two dimensions of interval_sample() are correlated, which would bend motion-blur streaks. So the
    // lens follows Roberts's R2 sequence in order of time: every run of that sequence covers the square evenly.
    const double time = interval_sample(index, count, 0);
    const double rank = std::floor((time + 0.5) * count);
    return {square_to_disc(glm::fract(0.5 + rank * glm::dvec2(0.7548776662, 0.5698402910))), time};
}

}  // namespace tintype
