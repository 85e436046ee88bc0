#include "compare/levels.hpp"

#include "base/srgb.hpp"

#include <bit>
#include <cmath>
#include <cstring>

namespace tintype::comparing {
namespace {

constexpr float per_level = 1.0F / 255;
static_assert(255 * per_level == 1);

// sRGB, mirrored below 0. Above 1 it goes on as a logarithm with the same slope, so that a level stays about 1%.
float level_of_light(float linear) {
    constexpr float slope_at_white = 255 * 1.055F / 2.4F;
    constexpr float largest_half = 11.1F;  // The logarithm of 65504. Larger values get a coarser scale.
    const float size = std::abs(linear);
    if (size <= 1) return std::copysign(255 * linear_to_srgb(size), linear);
    const float log = std::log(size);
    return std::copysign(255 + slope_at_white * std::min(log, largest_half) + 7 * std::max(log - largest_half, 0.0F),
                         linear);
}

// A level is a third of a percent of the distance, whatever the unit. One channel cannot span 1e-6 to 1e11 at that
// scale, so each of three covers a part. The fourth separates a hit from none, and is a coarse scale beyond that range.
glm::vec4 levels_of_depth(float depth) {
    if (depth == 0) return {glm::vec3(-highest_level), 0};
    const float log = std::log(std::abs(depth));
    const glm::vec3 fine = 300 * (log - 6) + 2 * highest_level * glm::vec3(1, 0, -1);
    return {glm::clamp(fine, -highest_level, highest_level), std::copysign(1100 + 10 * log, depth)};
}

// Six bits to a channel, so that any two ids are at least 32 levels apart.
glm::vec4 levels_of_id(float id) {
    const auto bits = static_cast<std::int32_t>(std::clamp(id, -0x1p24F, 0x1p24F));
    return 32.0F * glm::vec4((glm::ivec4(bits) >> glm::ivec4(0, 6, 12, 18)) & 63);
}

// Up to alpha, this is the level that a file with straight alpha gives. Any more is emission, which counts in full.
float level_of_premultiplied(float light, float alpha) {
    if (alpha >= 1 || alpha <= 0) return level_of_light(light);
    if (std::abs(light) <= alpha) return level_of_light(light / alpha) * alpha;
    return std::copysign(255 * alpha + level_of_light(std::abs(light)) - level_of_light(alpha), light);
}

glm::vec4 levels_of(glm::vec4 pixel, const CompareOptions& options) {
    if (options.content == Content::depth) return levels_of_depth(pixel.r);
    if (options.content == Content::ids) return levels_of_id(pixel.r);
    glm::vec4 levels(0, 0, 0, pixel.a >= 0 && pixel.a <= 1 ? 255 * pixel.a : level_of_light(pixel.a));
    const float weight = options.premultiplied ? 1 : std::clamp(pixel.a, -1.0F, 1.0F);
    for (int c = 0; c < 3; ++c) {
        levels[c] = weight * (options.content == Content::normals ? 255 * std::clamp(pixel[c], -8.0F, 8.0F)
                              : options.premultiplied             ? level_of_premultiplied(pixel[c], pixel.a)
                                                                  : level_of_light(pixel[c]));
    }
    return glm::clamp(levels, -highest_level, highest_level);
}

void read_encoded(const glm::u8vec4* pixels, int count, LevelRun::Channels& levels) {
    static_assert(std::endian::native == std::endian::little);
    for (int i = 0; i < count; ++i) {
        std::int32_t word = 0;  // Whole words vectorise; single bytes do not.
        std::memcpy(&word, pixels + i, sizeof word);
        const auto alpha = float((word >> 24) & 255);
        for (int c = 0; c < 3; ++c) levels[c][i] = float((word >> (8 * c)) & 255) * (alpha * per_level);
        levels[3][i] = alpha;
    }
}

void read_encoded(const glm::u16vec4* pixels, int count, LevelRun::Channels& levels) {
    for (int i = 0; i < count; ++i) {
        const glm::vec4 level = glm::vec4(pixels[i]) / 257.0F;
        for (int c = 0; c < 3; ++c) levels[c][i] = level[c] * (level.a * per_level);
        levels[3][i] = level.a;
    }
}

template <class Pixel>
glm::vec4 visible_linear(Pixel pixel, bool premultiplied) {
    if (pixel.a == 0 && !premultiplied) return glm::vec4(0);
    if constexpr (std::is_same_v<Pixel, glm::vec4>) {
        return pixel;
    } else {
        const glm::vec4 unit = glm::vec4(pixel) / float(std::numeric_limits<typename Pixel::value_type>::max());
        const glm::vec3 color(srgb_to_linear(unit.r), srgb_to_linear(unit.g), srgb_to_linear(unit.b));
        return {premultiplied ? color * unit.a : color, unit.a};
    }
}

// Two NaNs, or two equal infinities, agree. Zeroes the channels that are not finite, and says whether they all agreed.
bool drop_non_finite(glm::vec4& expected, glm::vec4& actual) {
    bool agreed = true;
    for (int c = 0; c < 4; ++c) {
        if (std::isfinite(expected[c]) && std::isfinite(actual[c])) continue;
        agreed = agreed && (expected[c] == actual[c] || (std::isnan(expected[c]) && std::isnan(actual[c])));
        expected[c] = actual[c] = 0;
    }
    return agreed;
}

template <class Expected, class Actual>
void read_pair(const Expected* expected, const Actual* actual, const CompareOptions& options, int count,
               LevelRun& run) {
    if constexpr (std::is_same_v<Expected, glm::vec4> || std::is_same_v<Actual, glm::vec4>) {
        for (int i = 0; i < count; ++i) {
            glm::vec4 before = visible_linear(expected[i], options.premultiplied);
            glm::vec4 after = visible_linear(actual[i], options.premultiplied);
            run.non_finite[i] = !drop_non_finite(before, after);
            run.differs[i] = run.non_finite[i] || before != after;
            const glm::vec4 levels_before = levels_of(before, options);
            const glm::vec4 levels_after = before == after ? levels_before : levels_of(after, options);
            for (int c = 0; c < 4; ++c) {
                run.expected[c][i] = levels_before[c];
                run.actual[c][i] = levels_after[c];
            }
        }
    } else {
        read_encoded(expected, count, run.expected);
        read_encoded(actual, count, run.actual);
        for (int i = 0; i < count; ++i) {
            std::int32_t differs = 0;
            for (int c = 0; c < 4; ++c) differs |= run.expected[c][i] != run.actual[c][i];
            run.differs[i] = differs;
            run.non_finite[i] = 0;
        }
    }
}

}  // namespace

void read_levels(const AnyImage& expected, const AnyImage& actual, const CompareOptions& options, glm::ivec2 start,
                 int count, LevelRun& run) {
    std::visit(
        [&](const auto& before, const auto& after) {
            read_pair(&before.at(start.x, start.y), &after.at(start.x, start.y), options, count, run);
        },
        expected, actual);
}

}  // namespace tintype::comparing
