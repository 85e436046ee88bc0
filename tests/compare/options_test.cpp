#include "base/diagnostics.hpp"
#include "pictures.hpp"

#include <doctest/doctest.h>

#include <climits>

namespace tintype::pictures {

TEST_CASE("compare: tolerance 0 fails one level of one pixel") {
    const Comparison result = compare(flat(120), with_rect(flat(120), {63, 47, 1, 1}, opaque(121)), {.tolerance = 0});
    CHECK(result.regions == std::vector{Region{{63, 47, 1, 1}, 1, Rule::exact}});
    CHECK(compare(flat(120), flat(120), {.tolerance = 0}).same());
}

TEST_CASE("compare: tolerance scales the levels that pass") {
    CHECK(!compare(flat(120), flat(121), {.tolerance = 0.25}).same());
    CHECK(compare(flat(120), flat(124), {.tolerance = 2}).same());
    CHECK(!compare(flat(120), flat(126), {.tolerance = 2}).same());
    CHECK(compare(flat(120), flat(140), {.tolerance = 10}).same());
    CHECK(!compare(flat(120), flat(150), {.tolerance = 10}).same());
    CHECK(compare(flat(0), flat(255), {.tolerance = 1e30}).same());
}

TEST_CASE("compare: alpha counts, also under black") {
    const Image8 black = flat(0);
    CHECK(!compare(black.clone(), with_rect(black, {9, 9, 4, 4}, {0, 0, 0, 200})).same());
}

TEST_CASE("compare: colour under alpha 0 does not count, even at tolerance 0") {
    const CompareOptions exact{.tolerance = 0};
    const Comparison result = compare(Image8(20, 20, {255, 0, 9, 0}), Image8(20, 20, {0, 77, 0, 0}), exact);
    CHECK(result.same());
    CHECK(result.differing_pixels == 0);
    CHECK(compare(Image16(20, 20, {9, 9, 9, 0}), ImageF(20, 20, {NAN, 5, -1, 0}), exact).same());
    CHECK(!compare(Image8(20, 20, {1, 0, 0, 1}), Image8(20, 20, {0, 0, 0, 1}), exact).same());
}

TEST_CASE("compare: another size is a difference at any tolerance") {
    const Comparison result =
        compare(flat(120, 64, 48), flat(120, 48, 64), {.tolerance = 100, .ignore = {{0, 0, 99, 99}}});
    CHECK(trips_only(result, Rule::size));
    CHECK(result.changed.count() == 0);
    CHECK(summarize(result) == "size: expected 64x48, got 48x64");
}

TEST_CASE("compare: a mask leaves out what the same rectangle does") {
    const Rect clock{50, 0, 14, 10};
    auto mask = std::make_shared<Raster<std::uint8_t>>(64, 48, 0);
    for (int y = 0; y < clock.height; ++y) std::fill_n(&mask->at(clock.x, y), clock.width, 1);
    const AnyImage expected = flat(120, 64, 48), actual = with_rect(flat(120, 64, 48), {46, 4, 10, 10}, red);
    const Comparison masked = compare(expected, actual, {.mask = mask}), cut = compare(expected, actual, {1, {clock}});
    CHECK(masked.differing_pixels == 100 - 36);
    CHECK(masked.regions == cut.regions);
    CHECK(masked.psnr == cut.psnr);
    CHECK(ignores_every_pixel({64, 10}, {.ignore = {{0, 0, 50, 10}}, .mask = mask}));
}

TEST_CASE("compare: ignored pixels count for nothing") {
    const Rect clock{50, 0, 14, 10};
    for (const double tolerance : {0.0, 1.0}) {
        const Comparison result =
            compare(flat(120), with_rect(flat(120), clock, red), {tolerance, {{50, -5, INT_MAX, 15}}});
        CHECK(result.same());
        CHECK(result.differing_pixels == 0);
        CHECK(result.ssim == 1);
    }
    CHECK(!compare(flat(0), flat(255), {.ignore = {{64, 0, 9, 9}, {5, 5, -3, 4}, {INT_MIN, INT_MIN, 9, 9}}}).same());
}

TEST_CASE("compare: an ignored pixel is not counted as a neighbour") {
    const Rect ignored{0, 0, 20, 48};
    const Image8 expected = with_rect(flat(120), ignored, opaque(0));
    const Comparison result =
        compare(expected.clone(), with_rect(expected, {20, 10, 1, 12}, opaque(0)), {.ignore = {ignored}});
    CHECK(result.regions == std::vector{Region{{20, 10, 1, 12}, 12, Rule::patch}});
}

TEST_CASE("compare: overlapping ignored areas leave the figures of the rest") {
    const Comparison result =
        compare(flat(120), flat(130), {.ignore = {{0, 0, 20, 48}, {10, 0, 22, 48}, {3, 3, 4, 4}}});
    CHECK(result.differing_pixels == 32 * 48);
    CHECK(result.psnr == doctest::Approx(20 * std::log10(255.0 / 10)));
    CHECK(result.ssim == doctest::Approx(compare(flat(120), flat(130)).ssim));
}

TEST_CASE("compare: ignoring every pixel is bad input, also for equal images") {
    const std::vector<Rect> halves{{-9, -9, 41, 999}, {32, 0, 32, 20}, {30, 20, INT_MAX, 28}};
    CHECK(ignores_every_pixel({64, 48}, {.ignore = halves}));
    CHECK(!ignores_every_pixel({64, 49}, {.ignore = halves}));
    CHECK(!ignores_every_pixel({64, 48}, {}));
    CHECK_THROWS_AS(compare(flat(0), flat(255), {.ignore = halves}), Failure);
    CHECK_THROWS_AS(compare(flat(0), flat(0), {.ignore = {{0, 0, 64, 48}}}), Failure);
}

TEST_CASE("compare: the strict rule passes 2 levels and fails 3, in one pixel of any channel") {
    const Rect pixel{63, 47, 1, 1};
    for (int channel = 0; channel < 4; ++channel) {
        CAPTURE(channel);
        const auto lowered = [&](int levels) {
            glm::u8vec4 color = grey;
            color[channel] = std::uint8_t(color[channel] - levels);
            return with_rect(flat(120), pixel, color);
        };
        CHECK(compare(flat(120), lowered(2), {.strict = true}).same());
        CHECK(compare(flat(120), lowered(3)).same());
        const Comparison result = compare(flat(120), lowered(3), {.strict = true});
        CHECK(result.regions == std::vector{Region{pixel, 1, Rule::strict}});
        CHECK(result.changed.at(63, 47) != 0);
        CHECK(summarize(result).starts_with("strict: pixels are more than 2 levels off; 1 pixel in 1x1 at (63, 47)"));
        CHECK(compare(flat(120), lowered(3), {.ignore = {pixel}, .strict = true}).same());
    }
}

TEST_CASE("compare: the strict rule counts the levels of each kind of image") {
    const auto rules = [](float ground, float value, Content content) {
        const ImageF plain(16, 16, {ground, 0, 0, 1});
        return compare(plain.clone(), with_rect(plain, {3, 3, 1, 1}, {value, 0, 0, 1}),
                       {.content = content, .strict = true})
            .tripped;
    };
    CHECK(rules(5, 5.03F, Content::depth).empty());
    CHECK(rules(5, 5.04F, Content::depth) == std::vector{Rule::strict});
    CHECK(rules(0, 0.007F, Content::normals).empty());
    CHECK(rules(0, 0.009F, Content::normals) == std::vector{Rule::strict});
    CHECK(rules(200, 201, Content::ids) == std::vector{Rule::strict});
    CHECK(rules(1, NAN, Content::color) == std::vector{Rule::non_finite});
    CHECK(trips_only(compare(flat(120, 2, 2), flat(123, 2, 2), {.strict = true}), Rule::strict));
    CHECK(trips_only(compare(flat(120), flat(121), {.tolerance = 0, .strict = true}), Rule::exact));
}

}  // namespace tintype::pictures
