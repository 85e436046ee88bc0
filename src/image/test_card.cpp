#include "image/test_card.hpp"

#include "image/color.hpp"

#include <glm/glm.hpp>

namespace tintype {
namespace {

// Only arithmetic that IEEE 754 rounds exactly is used, so that the picture is the same on every machine.
glm::dvec3 hue_color(double hue) {
    return glm::clamp(glm::abs(glm::fract(hue + glm::dvec3(0, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0, 0.0, 1.0);
}

// Glyphs of 3 by 5 cells, top row first.
bool is_in_digit(int digit, glm::dvec2 cell) {
    constexpr std::array<int, 10> glyphs{075557, 026227, 071747, 071717, 055711,
                                         074717, 074757, 071122, 075757, 075717};
    return cell.x >= 0 && cell.x < 3 && cell.y >= 0 && cell.y < 5 &&
           (glyphs.at(digit) >> (14 - 3 * int(cell.y) - int(cell.x)) & 1) != 0;
}

// `uv` runs from the top left, and `aspect` is the width over the height.
glm::dvec3 card_color(int number, glm::dvec2 uv, double aspect) {
    const double hue = 0.58 + 0.46 * (number - 1);
    const bool is_odd = number % 2 == 1;
    if (const double bar = std::floor(uv.x * 8); uv.y < 0.14) {
        const int index = is_odd ? int(bar) : 7 - int(bar);
        return 0.8 * glm::dvec3((index & 2) == 0, index < 4, (index & 1) == 0);
    }
    if (uv.y > 0.93) return glm::dvec3(is_odd ? uv.x : 1 - uv.x);
    if (uv.y > 0.86) return hue_color(uv.x + hue);

    const double unit = std::min(aspect, 1.0);
    const glm::dvec2 point = (uv - 0.5) * glm::dvec2(aspect, 1) / unit;
    const double distance = is_odd ? glm::length(point) : 0.8 * (std::abs(point.x) + std::abs(point.y));
    if (is_in_digit(number % 10, point / 0.055 + glm::dvec2(1.5, 2.5))) return glm::dvec3(1);
    if (distance < 0.23) return glm::mix(hue_color(hue + 0.5), glm::dvec3(0.05), 0.35 + point.y + 0.5 * point.x);
    if (distance < 0.25) return glm::dvec3(1);

    // A patch of bars that get finer, and one of checks.
    const glm::dvec2 bars = (uv - glm::dvec2(0.04, 0.2)) / 0.17, checks = (uv - glm::dvec2(0.79, 0.63)) / 0.17;
    const auto is_inside = [](glm::dvec2 at) { return std::min(at.x, at.y) >= 0 && std::max(at.x, at.y) < 1; };
    if (is_inside(bars)) return glm::dvec3(int(bars.x * (4 + 14 * bars.x)) % 2 == 0);
    if (is_inside(checks)) return glm::dvec3((int(checks.x * 6) + int(checks.y * 6)) % 2);

    const glm::dvec2 grid = glm::abs(glm::fract(point * 8.0) - 0.5);
    const glm::dvec3 ground = glm::mix(hue_color(hue + 0.12 * uv.x), glm::dvec3(0.5), 0.4) * (1 - 0.75 * uv.y);
    return std::max(grid.x, grid.y) > 0.475 ? ground + 0.18 : ground;
}

}  // namespace

Image8 test_card(int number, glm::ivec2 size) {
    Image8 card(size.x, size.y);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec3 color =
                card_color(number, (glm::dvec2(x, y) + 0.5) / glm::dvec2(size), double(size.x) / size.y);
            card.at(x, y) = {to_unorm8(color.r), to_unorm8(color.g), to_unorm8(color.b), 255};
        }
    }
    return card;
}

}  // namespace tintype
