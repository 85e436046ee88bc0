// Many small, strong changes, and the noise that looks most like them.
#include "pictures.hpp"

#include <doctest/doctest.h>

namespace tintype::pictures {
namespace {

constexpr glm::u8vec4 pure_white{255, 255, 255, 255};
constexpr glm::u8vec4 pure_red{255, 0, 0, 255};

struct Cloud {
    int count = 200;
    int size = 1;
    glm::u8vec4 color = pure_white;
    int seed = 0;
    glm::dvec2 shift{};
};

Image8 with_cloud(Image8 image, const Cloud& cloud) {
    for (int i = 0; i < cloud.count; ++i) {
        const auto coordinate = [&](int axis) {
            const double unit = (noise(i, axis, cloud.seed) + noise(i, axis + 2, cloud.seed) / 256.0) / 256;
            return int(4 + unit * (image.size()[axis] - 10) + cloud.shift[axis]);
        };
        for (int y = 0; y < cloud.size; ++y)
            std::fill_n(&image.at(coordinate(0), coordinate(1) + y), cloud.size, cloud.color);
    }
    return image;
}

Image8 stripes(int first, int width, int count = 1) {
    return draw(320, 240, [=](int x, int y) {
        const bool inside = x >= 10 && x < 310 && y >= first && y < first + 16 * count && (y - first) % 16 < width;
        return opaque(inside ? 230 : 30);
    });
}

// A filtered texture on a square, 12 pixels to a period.
Image8 waves(double shift) {
    return draw(200, 160, [=](int x, int y) {
        if (!contains({50, 40, 90, 90}, x, y)) return grey;
        return opaque(int(120 + 50 * std::sin((x - shift + 0.2 * y) * 0.52)));
    });
}

}  // namespace

TEST_CASE("compare: points that change colour or place fail, and the same points shifted pass") {
    for (const int background : {0, 120}) {
        for (const int count : {20, 200, 2000}) {
            for (const int size : {1, 2}) {
                CAPTURE(background);
                CAPTURE(count);
                CAPTURE(size);
                const auto against = [&](const Cloud& other) {
                    return compare(with_cloud(flat(background, 400, 300), {count, size}),
                                   with_cloud(flat(background, 400, 300), other));
                };
                CHECK(!against({count, size, pure_red}).same());
                CHECK(trips(against({count, size, pure_white, 1}), Rule::points));
                CHECK(trips(against({0}), Rule::points));
                CHECK(against({count, size, pure_white, 0, {0.0625, -0.0625}}).same());
            }
        }
    }
}

TEST_CASE("compare: points that all move to the next pixel are noise") {
    CHECK(compare(with_cloud(flat(0, 400, 300), {}), with_cloud(flat(0, 400, 300), {.shift = {1, 1}})).same());
}

TEST_CASE("compare: points are found by their hue on a busy texture") {
    const auto grain = [] { return draw(400, 300, [](int x, int y) { return opaque(noise(x, y)); }); };
    CHECK(trips(compare(with_cloud(grain(), {.color = grey}), with_cloud(grain(), {2000, 1, red})), Rule::points));
}

TEST_CASE("compare: a few lost points among many are noise, also where most of the image is equal") {
    const auto stars = [](int lost_every) {
        return draw(1280, 640, [=](int x, int y) {
            const bool is_lost = lost_every > 0 && (x / 128 + y / 64) % lost_every == 0;
            return opaque(x % 128 == 60 && y % 64 == 30 && !is_lost ? 255 : 0);
        });
    };
    CHECK(compare(stars(0), stars(5)).differing_pixels == 20);
    CHECK(compare(stars(0), stars(5)).same());
    CHECK(trips_only(compare(stars(0), stars(2)), Rule::points));
}

TEST_CASE("compare: more tolerance never fails points that passed") {
    const AnyImage expected = with_cloud(flat(0, 200, 150), {});
    for (const int count : {190, 150, 100, 0}) {
        const AnyImage actual = with_cloud(flat(0, 200, 150), {count});
        bool passed = false;
        for (const double tolerance : {0.1, 0.5, 1.0, 1.5, 2.0, 4.0, 20.0}) {
            const bool same = compare(expected, actual, {tolerance}).same();
            CHECK((same || !passed));
            passed = same;
        }
        CHECK(passed);
    }
}

TEST_CASE("compare: a line twice as wide fails, and one that moves passes") {
    const Comparison doubled = compare(stripes(100, 1), stripes(100, 2));
    CHECK(doubled.regions == std::vector{Region{{10, 101, 300, 1}, 300, Rule::width}});
    CHECK(trips_only(compare(stripes(100, 2), stripes(100, 1)), Rule::width));
    CHECK(trips(compare(stripes(100, 2), stripes(99, 4)), Rule::width));
    CHECK(compare(stripes(100, 1), stripes(101, 1)).same());
    CHECK(compare(stripes(100, 2), stripes(100, 3)).same());
    CHECK(compare(stripes(20, 1, 12), stripes(21, 1, 12)).same());
}

TEST_CASE("compare: one line among several may gain one pixel of width, but not two") {
    const Image8 lines = stripes(20, 1, 3);
    CHECK(compare(lines.clone(), with_rect(lines, {10, 20, 300, 2}, opaque(230))).same());
    CHECK(!compare(lines.clone(), with_rect(lines, {10, 19, 300, 3}, opaque(230))).same());
}

TEST_CASE("compare: an inverted checkerboard of single pixels fails") {
    const auto board = [](int phase) {
        return draw(96, 64, [=](int x, int y) {
            return contains({21, 13, 30, 30}, x, y) ? opaque((x + y + phase) % 2 * 255) : grey;
        });
    };
    CHECK(trips(compare(board(0), board(1)), Rule::moved));
}

TEST_CASE("compare: a texture that moves by half a pixel fails, and by 1/16 passes") {
    CHECK(trips(compare(waves(0), waves(0.5)), Rule::moved));
    CHECK(trips(compare(waves(0), waves(-0.5)), Rule::moved));
    CHECK(compare(waves(0), waves(0.0625)).same());
}

}  // namespace tintype::pictures
