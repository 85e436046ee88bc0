#pragma once

#include "compare/compare.hpp"

#include <array>

// Every kind of image is judged in "levels": the steps of an 8-bit sRGB file, premultiplied by alpha.
namespace tintype::comparing {

constexpr float highest_level = 2047;  // Float images reach from minus this to this.

// The same run of pixels from both images.
struct LevelRun {
    static constexpr int capacity = 144;
    template <class Value>
    using Row = std::array<Value, capacity>;
    using Channels = std::array<Row<float>, 4>;

    Channels expected;
    Channels actual;
    Row<std::int32_t> differs;     // 1 where the files differ at their full precision, else 0.
    Row<std::int32_t> non_finite;  // 1 where that is because of a NaN or an infinity.
};

// Reads `count` pixels from `start` into the front of `run`.
void read_levels(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options, glm::ivec2 start,
                 int count, LevelRun& run);

}  // namespace tintype::comparing
