#include "compare/difference_image.hpp"
#include "compare/preview.hpp"
#include "pictures.hpp"

#include <doctest/doctest.h>

namespace tintype::pictures {
namespace {

// The textbook formula, on the 8x8 block at (left, top). Returns it times the block's pixels.
double weighted_ssim(const Image8& a, const Image8& b, int left, int top) {
    const auto luma = [](glm::u8vec4 pixel) { return 0.299 * pixel.r + 0.587 * pixel.g + 0.114 * pixel.b; };
    double n = 0, sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;
    for (int y = top; y < std::min(top + 8, a.height()); ++y) {
        for (int x = left; x < std::min(left + 8, a.width()); ++x) {
            const double p = luma(a.at(x, y)), q = luma(b.at(x, y));
            n += 1, sum_a += p, sum_b += q, sum_aa += p * p, sum_bb += q * q, sum_ab += p * q;
        }
    }
    const double mean_a = sum_a / n, mean_b = sum_b / n, c1 = 6.5025, c2 = 58.5225;
    const double variances = sum_aa / n - mean_a * mean_a + sum_bb / n - mean_b * mean_b;
    const double covariance = sum_ab / n - mean_a * mean_b;
    return n * (2 * mean_a * mean_b + c1) * (2 * covariance + c2) /
           ((mean_a * mean_a + mean_b * mean_b + c1) * (variances + c2));
}

bool is_grey(glm::u8vec4 pixel) {
    return pixel.r == pixel.g && pixel.g == pixel.b;
}

}  // namespace

TEST_CASE("compare: the figures match their formulas") {
    constexpr int width = 301;
    constexpr int height = 75;
    const Image8 a = draw(width, height, [](int x, int y) { return glm::u8vec4(noise(x, y) / 2, x / 2, 3 * y, 255); });
    const Image8 b = draw(width, height, [&](int x, int y) {
        return a.at(x, y) + (x < 100 ? glm::u8vec4(noise(x, y, 1) / 4, noise(x, y, 2) / 8, 0, 0) : glm::u8vec4(0));
    });

    double squares = 0, largest = 0, ssim = 0;
    int differing = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::dvec4 error = glm::dvec4(b.at(x, y)) - glm::dvec4(a.at(x, y));
            squares += glm::dot(error, error);
            largest = std::max({largest, error.r, error.g});
            differing += a.at(x, y) != b.at(x, y) ? 1 : 0;
            if (x % 8 == 0 && y % 8 == 0) ssim += weighted_ssim(a, b, x, y) / (width * height);
        }
    }

    const Comparison result = compare(a.clone(), b.clone());
    CHECK(result.differing_pixels == differing);
    CHECK(result.max_error == largest);
    CHECK(result.psnr == doctest::Approx(10 * std::log10(255 * 255 / (squares / (3 * width * height)))));
    CHECK(result.ssim == doctest::Approx(ssim));
    CHECK(result.ssim < 0.99);
}

TEST_CASE("compare: equal images have perfect figures") {
    const Comparison result = compare(discs(), discs());
    CHECK(std::isinf(result.psnr));
    CHECK(result.ssim == 1);
    CHECK(result.max_error == 0);
    CHECK(summarize(result) == "identical");
}

TEST_CASE("compare: regions are listed largest first, up to a limit") {
    const auto dots = [](int x, int y) { return x % 32 < 4 && y % 32 < 4 ? red : grey; };
    const Rect largest{224, 224, 9, 7};
    const Comparison result = compare(flat(120, 256, 256), with_rect(draw(256, 256, dots), largest, red));
    REQUIRE(result.regions.size() == Comparison::max_regions);
    CHECK(result.regions[0] == Region{largest, 63, Rule::patch});
    CHECK(result.region_count == 64);
    CHECK(result.failing_pixels == 63 + 63 * 16);
    CHECK(
        summarize(result).starts_with("patch: something appeared, vanished or changed; 63 pixels in 9x7 at (224, 224) "
                                      "and 63 more regions; largest error 80, PSNR "));
}

TEST_CASE("compare: the summary of a pass tells of the noise") {
    CHECK(summarize(compare(flat(120, 10, 10), flat(121, 10, 10))) ==
          "within tolerance: noise in 100 pixels; largest error 1, PSNR 48.1 dB, SSIM 1.0000");
}

TEST_CASE("difference image: failures, noise, boxes and ignored areas each have their colour") {
    const AnyImage expected = flat(120);
    Image8 changed = with_rect(flat(120), {20, 20, 4, 4}, red);
    changed.at(50, 5) = red;
    const AnyImage actual = std::move(changed);
    const CompareOptions options{.ignore = {{50, 40, 99, 99}}};
    const Image8 image = difference_image(expected, actual, compare(expected, actual, options), options);

    REQUIRE(image.size() == glm::ivec2(64, 48));
    CHECK(is_grey(image.at(0, 0)));
    CHECK(image.at(0, 0).r > 190);
    CHECK(image.at(21, 21) == glm::u8vec4(200, 0, 0, 255));
    CHECK(image.at(15, 21) == glm::u8vec4(255, 140, 0, 255));
    CHECK(image.at(50, 5).b > image.at(50, 5).r);
    CHECK(image.at(60, 45).g > std::max(image.at(60, 45).r, image.at(60, 45).b));
}

TEST_CASE("difference image: covers both images when the sizes differ") {
    const AnyImage expected = flat(120, 30, 10);
    const AnyImage actual = ImageF(10, 20, glm::vec4(1));
    const Image8 image = difference_image(expected, actual, compare(expected, actual));
    REQUIRE(image.size() == glm::ivec2(30, 20));
    CHECK(image.at(5, 5) == glm::u8vec4(200, 0, 0, 255));  // The overlap is compared.
    CHECK(image.at(25, 5).r > image.at(25, 5).b);
    CHECK(image.at(5, 15).b > image.at(5, 15).r);
}

TEST_CASE("preview: shows each kind of image in 8 bits") {
    CHECK(preview(Image8(1, 1, red)).at(0, 0) == red);
    CHECK(preview(Image16(1, 1, {0, 257 * 100 + 129, 65535, 65535})).at(0, 0) == glm::u8vec4(0, 101, 255, 255));
    CHECK(preview(ImageF(1, 1, {-1, 0.5F, 9, 1})).at(0, 0) == glm::u8vec4(0, 188, 255, 255));
    CHECK(preview(ImageF(1, 1, {NAN, 0, 0, 1})).at(0, 0) == glm::u8vec4(255, 0, 255, 255));
    CHECK(preview(ImageF(1, 1, {-1, 0, 1, 1}), Content::normals).at(0, 0) == glm::u8vec4(0, 128, 255, 255));

    const AnyImage ramp = draw(3, 1, [](int x, int) { return glm::vec4(glm::vec3(float(x) * 500), 1); });
    const Image8 depth = preview(ramp, Content::depth);
    CHECK(depth.at(0, 0) == opaque(0));
    CHECK(depth.at(1, 0) == opaque(255));
    CHECK(depth.at(2, 0) == opaque(51));
    const Image8 ids = preview(ramp, Content::ids);
    CHECK(ids.at(0, 0) == opaque(0));
    CHECK(ids.at(1, 0) != ids.at(2, 0));
}

}  // namespace tintype::pictures
