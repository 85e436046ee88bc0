#include "base/srgb.hpp"
#include "pictures.hpp"

#include <doctest/doctest.h>

namespace tintype::pictures {
namespace {

constexpr Rect object{20, 12, 4, 4};

glm::vec4 data(float value) {
    return {value, value, value, 1};
}

Comparison compare_object(float ground, float value, const CompareOptions& options = {}) {
    return compare(ImageF(64, 48, data(ground)), with_rect(ImageF(64, 48, data(ground)), object, data(value)), options);
}

// A ball on a floor that runs to the horizon.
ImageF depth_scene(float unit, float shift) {
    return draw(192, 128, [=](int x, int y) {
        const glm::vec2 place = glm::vec2(x, y) + shift;
        const float radius = glm::distance(place, glm::vec2(90.3F, 70.6F)) / 40;
        if (radius < 1) return data(unit * (3 - std::sqrt(1 - radius * radius)));
        return data(place.y > 40.5F ? unit * 400 / (place.y - 38) : 0);
    });
}

}  // namespace

TEST_CASE("compare: the same picture is equal in 8 bits, 16 bits and floats") {
    const auto bytes = [](int x, int y) {
        return glm::u8vec4(noise(x, y), noise(x, y, 1), noise(x, y, 2), noise(x, y, 3));
    };
    const auto words = [&](int x, int y) { return glm::u16vec4(glm::ivec4(bytes(x, y)) * 257); };
    const auto floats = [&](int x, int y) {
        const glm::vec4 unit = glm::vec4(bytes(x, y)) / 255.0F;
        return glm::vec4(srgb_to_linear(unit.r), srgb_to_linear(unit.g), srgb_to_linear(unit.b), unit.a);
    };
    CHECK(compare(draw(40, 30, bytes), draw(40, 30, words), {.tolerance = 0}).same());
    CHECK(compare(draw(40, 30, floats), draw(40, 30, bytes), {.tolerance = 0}).same());
    CHECK(compare(draw(40, 30, words), draw(40, 30, floats), {.tolerance = 0}).same());
    CHECK(!compare(draw(40, 30, floats), offset_by(draw(40, 30, bytes), {12, 0, 0, 0})).same());
}

TEST_CASE("compare: tolerance 0 sees the last bit of 16-bit and float images") {
    const AnyImage words = Image16(16, 16, {65534, 0, 0, 65535});
    const AnyImage next = Image16(16, 16, {65535, 0, 0, 65535});
    CHECK(compare(words, next).same());
    CHECK(trips_only(compare(words, next, {.tolerance = 0}), Rule::exact));
    CHECK(compare(words, next).max_error == doctest::Approx(1.0 / 257).epsilon(1e-4));

    CHECK(compare_object(5, std::nextafter(5.0F, 6.0F)).same());
    CHECK(compare_object(5, std::nextafter(5.0F, 6.0F), {.tolerance = 0}).failing_pixels == 16);
    CHECK(compare_object(0.0F, -0.0F, {.tolerance = 0}).same());
}

TEST_CASE("compare: floats above 1 and below 0 count, relative to their size") {
    for (const float value : {1.0F, 40.0F, 30000.0F, -0.5F, -40.0F}) {
        CAPTURE(value);
        CHECK(compare_object(value, value * 1.005F).same());
        CHECK(!compare_object(value, value * 1.2F).same());
    }
    CHECK(!compare_object(1e20F, 1e21F).same());
    CHECK(!compare_object(0.5F, -0.5F).same());
    CHECK(!compare_object(3e38F, -3e38F).same());
}

TEST_CASE("compare: one NaN or infinity on one side fails, with its place") {
    const ImageF plain(64, 48, data(0.5F));
    for (const float bad : {NAN, INFINITY, -INFINITY}) {
        const AnyImage broken = with_rect(plain, {7, 9, 1, 1}, {0.5F, bad, 0.5F, 1});
        const Comparison result = compare(plain.clone(), broken, {.tolerance = 50});
        CHECK(result.regions == std::vector{Region{{7, 9, 1, 1}, 1, Rule::non_finite}});
        CHECK(std::isfinite(result.psnr + result.ssim + result.max_error));
        CHECK(trips_only(compare(broken, plain.clone(), {.tolerance = 0}), Rule::non_finite));
        CHECK(compare(plain.clone(), broken, {.ignore = {{7, 9, 1, 1}}}).same());
        CHECK(compare(broken, with_rect(std::get<ImageF>(broken), {0, 0, 1, 1}, data(0.501F))).same());
    }
    CHECK(trips_only(compare_object(INFINITY, -INFINITY), Rule::non_finite));
}

TEST_CASE("compare: any two ids differ") {
    for (const float id : {0.0F, 63.0F, 200.0F, 4095.0F, 1'000'000.0F, 16'777'214.0F}) {
        CHECK(compare_object(id, id + 1, {.content = Content::ids}).regions ==
              std::vector{Region{object, 16, Rule::patch}});
    }
    const auto ids = [](const Image8& image) {
        return draw(192, 128, [&](int x, int y) { return data(image.at(x, y).r); });
    };
    CHECK(compare(ids(discs()), ids(discs({0.0625, 0.0625})), {.content = Content::ids}).same());
}

TEST_CASE("compare: depth is judged alike at any scale") {
    const CompareOptions depth{.content = Content::depth};
    for (const float unit : {1e-6F, 1e-3F, 0.2F, 1.0F, 54.6F, 1e5F, 1e9F}) {
        CAPTURE(unit);
        CHECK(compare(depth_scene(unit, 0), depth_scene(unit, 0.0625F), depth).same());
        CHECK(!compare(depth_scene(unit, 0), depth_scene(unit * 1.015F, 0), depth).same());
        CHECK(!compare_object(unit, unit * 1.03F, depth).same());
        CHECK(!compare_object(0, unit, depth).same());
    }
}

TEST_CASE("compare: normals are judged by direction, evenly") {
    const auto tilted = [](float degrees) {
        return ImageF(32, 32, {std::sin(glm::radians(degrees)), 0, -std::cos(glm::radians(degrees)), 1});
    };
    const CompareOptions normals{.content = Content::normals};
    CHECK(compare(tilted(-0.1F), tilted(0.1F), normals).same());
    CHECK(!compare(tilted(-0.5F), tilted(0.5F), normals).same());
    CHECK(!compare(tilted(-45), tilted(-46), normals).same());
}

}  // namespace tintype::pictures
