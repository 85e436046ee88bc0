#include "compare/difference_image.hpp"

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "compare/evidence.hpp"
#include "compare/levels.hpp"
#include "compare/preview.hpp"

#include <cmath>

namespace tintype {
namespace {

using namespace comparing;

constexpr glm::u8vec4 failing_slightly{255, 96, 96, 255};
constexpr glm::u8vec4 failing_greatly{200, 0, 0, 255};
constexpr glm::u8vec4 noise_color{70, 140, 255, 255};
constexpr glm::u8vec4 box_color{255, 140, 0, 255};
constexpr glm::u8vec4 ignored_color{60, 160, 90, 255};
constexpr glm::u8vec4 only_actual_color{150, 60, 220, 255};
constexpr glm::u8vec4 white{255};

// `share` is of 256.
glm::u8vec4 blend(glm::u8vec4 from, glm::u8vec4 to, int share) {
    return {(glm::ivec4(from) * (256 - share) + glm::ivec4(to) * share) >> 8};
}

// Over white, in light greys that leave the strong colours to the differences.
glm::u8vec4 faded(glm::u8vec4 pixel) {
    const int luma = (77 * pixel.r + 150 * pixel.g + 29 * pixel.b) >> 8;
    const int grey = 255 - (255 - luma) * pixel.a / (3 * 255);
    return {grey, grey, grey, 255};
}

void draw_differences(const AnyImage& expected, const AnyImage& actual, const Comparison& comparison,
                      const CompareOptions& options, int y, glm::u8vec4* row) {
    const int width = std::min(comparison.expected_size.x, comparison.actual_size.x);
    const std::uint8_t* failing = comparison.changed.count() > 0 ? comparison.changed.row(y) : nullptr;
    LevelRun run;
    for (int start = 0; start < width; start += LevelRun::capacity) {
        const int count = std::min(LevelRun::capacity, width - start);
        read_levels(expected, actual, options, {start, y}, count, run);
        for (int i = 0; i < count; ++i) {
            if (!run.differs[i]) continue;
            float error = run.non_finite[i] ? 255 : 0;
            for (int c = 0; c < 4; ++c) error = std::max(error, std::abs(run.actual[c][i] - run.expected[c][i]));
            const int strength = int(std::min(8 * error, 256.0F));
            const int x = start + i;
            row[x] = failing && failing[x] ? blend(failing_slightly, failing_greatly, strength)
                                           : blend(row[x], noise_color, 24 + strength / 3);
        }
    }
}

// The frame and its gap grow with the image, to stay visible when that is scaled down to a screen.
void draw_box(Image8& canvas, Rect inner, const Raster<std::uint8_t>& failing) {
    const int line = 1 + std::max(canvas.width(), canvas.height()) / 640;
    const Rect box = with_margin(inner, 5 * line);
    for (const Rect side :
         {Rect{box.x, box.y, box.width, line}, Rect{box.x, box.y + box.height - line, box.width, line},
          Rect{box.x, box.y, line, box.height}, Rect{box.x + box.width - line, box.y, line, box.height}}) {
        for_each_in(failing, side, [&](std::uint8_t fails, int x, int y) {
            if (fails == 0) canvas.at(x, y) = box_color;
        });
    }
}

// Both images, top left corners together. One wide and one tall image could need too much; then only the expected.
glm::ivec2 canvas_size(const Comparison& comparison) {
    const glm::ivec2 both = glm::max(comparison.expected_size, comparison.actual_size);
    return std::int64_t{both.x} * both.y <= limits::image_pixels ? both : comparison.expected_size;
}

// `canvas` is the picture of the expected image, and grows to hold what only the actual image has.
Image8 with_both_sizes(Image8 canvas, const Image8& actual, const Comparison& comparison) {
    const glm::ivec2 size = canvas_size(comparison);
    Image8 both(size.x, size.y, white);
    for_each_in(both, bounds_of(actual), [&](glm::u8vec4& pixel, int x, int y) {
        pixel = blend(faded(actual.at(x, y)), only_actual_color, 128);
    });
    for_each_in(both, bounds_of(canvas), [&](glm::u8vec4& pixel, int x, int y) {
        const bool shared = x < actual.width() && y < actual.height();
        pixel = blend(canvas.at(x, y), failing_greatly, shared ? 0 : 128);
    });
    return both;
}

}  // namespace

Image8 difference_image(const AnyImage& expected, const AnyImage& actual, const Comparison& comparison,
                        const CompareOptions& options) {
    Image8 canvas = preview(expected, options.content);
    const int stripe = 4 + std::max(canvas.width(), canvas.height()) / 256;
    parallel_for(canvas.height(), 32, [&](int begin, int end) {
        std::vector<glm::u8vec4> plain(canvas.width());
        for (int y = begin; y < end; ++y) {
            std::transform(canvas.row(y), canvas.row(y + 1), plain.begin(), faded);
            std::ranges::copy(plain, canvas.row(y));
            if (y >= comparison.actual_size.y) continue;
            draw_differences(expected, actual, comparison, options, y, canvas.row(y));
            const Rect row{0, y, canvas.width(), 1};
            const auto hatch = [&](glm::u8vec4& pixel, int x, int) {
                pixel = blend(plain[x], ignored_color, (x + y) / stripe % 2 == 0 ? 96 : 32);
            };
            for (const Rect& ignored : options.ignore) for_each_in(canvas, intersect(ignored, row), hatch);
            if (options.mask)
                for_each_in(*options.mask, row, [&](std::uint8_t is_masked, int x, int) {
                    if (is_masked != 0) hatch(canvas.at(x, y), x, y);
                });
        }
    });
    for (const Region& region : comparison.regions) draw_box(canvas, region.bounds, comparison.changed);
    if (comparison.expected_size == comparison.actual_size) return canvas;
    return with_both_sizes(std::move(canvas), preview(actual, options.content), comparison);
}

}  // namespace tintype
