#pragma once

#include "image/raster.hpp"

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace tintype {

// What the numbers in a float image mean. Images of whole numbers are always colour.
enum class Content {
    color,    // Linear light.
    depth,    // Distances in any unit, in the first channel; 0 where nothing was hit.
    normals,  // Signed unit vectors.
    ids,      // Whole numbers below 2^24, in the first channel.
};

struct CompareOptions {
    double tolerance = 1;        // 0 is exact, 2 twice as lenient. What passes also passes at any higher tolerance.
    std::vector<Rect> ignore{};  // May overlap, and overhang the image.
    Content content = Content::color;
    bool strict = false;  // Also fails any pixel that is more than 2 levels off, whatever the tolerance.
    bool premultiplied =
        false;  // Float images hold premultiplied colour, so colour under alpha 0 is emission and counts.
    // Pixels are ignored where it is not 0. It lies at the top left, and may have any size.
    std::shared_ptr<const Raster<std::uint8_t>> mask{};
};

// A pixel that fails several rules is reported under the first. docs/comparison.md gives the reason for each.
enum class Rule {
    timing,
    size,
    layer,
    frame,
    non_finite,
    exact,
    strict,
    pixel,
    patch,
    points,
    shade,
    moved,
    width,
    sharpness,
    spot
};

std::string_view name(Rule rule);

// Failing pixels that lie near each other.
struct Region {
    Rect bounds;
    std::int64_t pixels = 0;
    Rule rule = Rule::patch;  // The one that accounts for most of them.

    bool operator==(const Region&) const = default;
};

// Images of different sizes are compared where they overlap, with their top left corners together.
struct Comparison {
    static constexpr int max_regions = 32;

    std::vector<Rule> tripped;      // The rules that failed, in the order of Rule.
    std::vector<Region> regions;    // The largest, largest first.
    std::int64_t region_count = 0;  // Also counts those that are not listed.
    std::int64_t failing_pixels = 0;

    // These include tolerated noise. If no pixel could be compared, they are at their worst: all, 255, 0 and 0.
    std::int64_t differing_pixels = 0;
    double max_error = 0;                                   // In 8-bit levels.
    double psnr = std::numeric_limits<double>::infinity();  // In dB.
    double ssim = 1;

    glm::ivec2 expected_size{};
    glm::ivec2 actual_size{};
    Raster<std::uint8_t> changed;  // Non-zero at the failing pixels. Empty if there are none.

    bool same() const { return tripped.empty(); }
};

// Whether the rectangles and the mask together cover an image of this size, so that nothing would be compared.
bool ignores_every_pixel(glm::ivec2 size, const CompareOptions& options);

// Throws bad input if they do.
void check_ignored_area(glm::ivec2 size, const CompareOptions& options);

// Throws bad input if the images have one size and every pixel is ignored.
Comparison compare(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options = {});

// An estimate of whether one part of two images of one size passes, by the limits of the whole.
bool part_passes(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options, Rect part);

// One line for people: which rule failed, where and by how much, or else how many pixels differ.
std::string summarize(const Comparison& comparison);

}  // namespace tintype
