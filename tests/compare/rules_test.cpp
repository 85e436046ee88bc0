#include "pictures.hpp"

#include <doctest/doctest.h>

namespace tintype::pictures {

TEST_CASE("compare: a shift of a fraction of a pixel is noise") {
    for (const int samples : {1, 2, 4}) {
        CAPTURE(samples);
        const Comparison result = compare(discs({}, samples), discs({0.0625, -0.0625}, samples));
        CHECK(result.same());
        CHECK(result.max_error >= 16);
        CHECK(result.regions.empty());
        CHECK(result.changed.count() == 0);
    }
}

TEST_CASE("compare: a straight edge that flips by a whole row is noise") {
    CHECK(compare(with_rect(flat(120, 300, 90), {0, 0, 300, 40}, red),
                  with_rect(flat(120, 300, 90), {0, 0, 300, 41}, red))
              .same());
}

TEST_CASE("compare: a few scattered wrong pixels are noise") {
    const auto speckled = [](int x, int y) { return x % 23 == 5 && y % 17 == 3 ? red : grey; };
    CHECK(compare(flat(120), draw(64, 48, speckled)).same());
}

TEST_CASE("compare: a 3x3 block fails wherever it is, and is located exactly") {
    // Corners, and places across the seams of the tiles that the work is split into.
    for (const glm::ivec2 at : {glm::ivec2(0, 0), {267, 0}, {0, 137}, {267, 137}, {127, 63}, {126, 20}, {40, 62}}) {
        const Rect block{at.x, at.y, 3, 3};
        const Comparison result = compare(flat(120, 270, 140), with_rect(flat(120, 270, 140), block, red));
        CHECK(result.regions == std::vector{Region{block, 9, Rule::patch}});
        REQUIRE(result.changed.size() == glm::ivec2(270, 140));
        CHECK(std::ranges::count(result.changed.pixels(), 0) == 270 * 140 - 9);
        CHECK(result.changed.at(at.x + 2, at.y + 2) != 0);
    }
}

TEST_CASE("compare: a block fails among thin lines that hold its colour") {
    const auto lines = [](int x, int y) { return opaque(x % 3 == 0 ? 220 : 40 + y % 2); };
    CHECK(trips(compare(draw(64, 48, lines), with_rect(draw(64, 48, lines), {20, 20, 3, 3}, opaque(0))), Rule::patch));
}

TEST_CASE("compare: a thin line fails when missing or recoloured, but not when it moves by a pixel") {
    const auto line = [](int column, int level) {
        return draw(64, 48, [=](int x, int y) { return opaque(x == y + column && y < 40 ? level : 120); });
    };
    CHECK(trips(compare(line(5, 20), flat(120)), Rule::patch));
    CHECK(trips(compare(line(5, 20), line(5, 30)), Rule::patch));
    CHECK(compare(line(5, 20), line(6, 20)).same());
}

TEST_CASE("compare: two levels everywhere pass and three fail, in any channel") {
    for (int channel = 0; channel < 4; ++channel) {
        CAPTURE(channel);
        glm::ivec4 step(0);
        step[channel] = -1;
        CHECK(compare(flat(120), offset_by(flat(120), 2 * step)).same());
        CHECK(trips_only(compare(flat(120), offset_by(flat(120), 3 * step)), Rule::shade));
    }
}

TEST_CASE("compare: a faint spot fails by its shade, and only its pixels are reported") {
    const Rect spot{30, 22, 4, 4};
    CHECK(compare(flat(120), with_rect(flat(120), spot, opaque(125))).regions ==
          std::vector{Region{spot, 16, Rule::shade}});
}

TEST_CASE("compare: a tint fails on a busy texture, and grain of the same strength passes") {
    const auto texture = [](int x, int y) { return opaque(60 + noise(x, y) / 2); };
    const auto grainy = [](int x, int y) { return opaque(60 + noise(x, y) / 2 + (noise(x, y, 1) < 128 ? 3 : -3)); };
    CHECK(trips_only(compare(draw(96, 96, texture), offset_by(draw(96, 96, texture), {3, 0, 0, 0})), Rule::shade));
    CHECK(compare(draw(96, 96, texture), draw(96, 96, grainy)).same());
}

TEST_CASE("compare: a move by one pixel fails") {
    for (const glm::dvec2 shift : {glm::dvec2(1, 0), {-1, 0}, {0, 1}}) {
        CHECK(trips(compare(discs(), discs(shift)), Rule::moved));
        CHECK(!compare(discs({}, 4), discs(shift, 4)).same());
    }
}

TEST_CASE("compare: anti-aliasing lost or gained fails") {
    CHECK(trips(compare(discs({}, 4), discs({}, 1)), Rule::sharpness));
    CHECK(trips(compare(discs({}, 1), discs({}, 4)), Rule::sharpness));
}

TEST_CASE("compare: a slight blur fails") {
    const Image8 sharp = discs();
    const auto blurred = [&](int x, int y) {
        const auto at = [&](int dx, int dy) {
            return sharp.at(std::clamp(x + dx, 0, 191), std::clamp(y + dy, 0, 127)).r;
        };
        return opaque((4 * at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 8);
    };
    CHECK(trips(compare(sharp.clone(), draw(192, 128, blurred)), Rule::sharpness));
}

TEST_CASE("compare: nearest filtering in place of linear fails") {
    const auto textured = [](bool linear) {
        return draw(128, 128, [=](int x, int y) {
            const glm::dvec2 uv(0.31 * x + 0.12 * y, 0.31 * y - 0.12 * x + 50);
            const glm::dvec2 blend = linear ? glm::fract(uv) : glm::round(glm::fract(uv));
            const auto row = [&](int v) { return std::lerp(noise(int(uv.x), v), noise(int(uv.x) + 1, v), blend.x); };
            return opaque(100 + int(std::lerp(row(int(uv.y)), row(int(uv.y) + 1), blend.y) / 8));
        });
    };
    CHECK(trips(compare(textured(true), textured(false)), Rule::sharpness));
}

TEST_CASE("compare: at 4K, noise passes and a missing 4x4 object fails") {
    constexpr glm::ivec2 size{3840, 2160};
    const AnyImage expected = discs({}, 1, size);
    Image8 noisy = discs({0.0625, 0.03125}, 1, size);
    CHECK(compare(expected, noisy.clone()).same());

    const Rect missing{2836, 1417, 4, 4};
    CHECK(compare(expected, with_rect(noisy, missing, opaque(80))).regions ==
          std::vector{Region{missing, 16, Rule::patch}});
}

TEST_CASE("compare: in a tiny image each pixel is judged alone") {
    CHECK(compare(flat(120, 1, 1), flat(122, 1, 1)).same());
    CHECK(trips_only(compare(flat(120, 1, 1), flat(123, 1, 1)), Rule::pixel));
    const Comparison swapped =
        compare(with_rect(flat(120, 3, 2), {0, 0, 1, 1}, red), with_rect(flat(120, 3, 2), {1, 0, 1, 1}, red));
    CHECK(swapped.regions == std::vector{Region{{0, 0, 2, 1}, 2, Rule::pixel}});
}

TEST_CASE("compare: an image one pixel thick is judged like any other") {
    CHECK(compare(flat(120, 300, 1), flat(122, 300, 1)).same());
    CHECK(trips(compare(flat(120, 300, 1), flat(123, 300, 1)), Rule::shade));
    CHECK(!compare(flat(120, 1, 300), with_rect(flat(120, 1, 300), {0, 296, 1, 4}, red)).same());
}

}  // namespace tintype::pictures
