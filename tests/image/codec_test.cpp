#include "base/diagnostics.hpp"
#include "image/color.hpp"
#include "image/decode.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"

#include <doctest/doctest.h>

namespace tintype {

TEST_CASE("the sRGB tables round as the formula does") {
    const SrgbTables& tables = SrgbTables::get();
    int wrong = 0;
    for (int i = 0; i <= 200000; ++i) {
        const float linear = float(i) / 200000;
        wrong += std::abs(float(tables.encode(linear)) - 255 * linear_to_srgb(linear)) > 0.5001F ? 1 : 0;
    }
    CHECK(wrong == 0);
    CHECK(tables.encode(std::nanf("")) == 0);
    CHECK(tables.encode(1e30F) == 255);
}

TEST_CASE("a PNG keeps its pixels and its note, and any changed byte is noticed") {
    Image8 image(5, 3);
    for (int i = 0; i < 15; ++i) image.data()[i] = glm::u8vec4(i * 17, 255 - i, i * i, i * 9);
    const std::string file = encode_png(image, "née");
    CHECK(png_note(file) == "née");
    CHECK(std::ranges::equal(std::get<Image8>(decode_image(file, "a.png")).pixels(), image.pixels()));
    for (std::size_t i = 0; i < file.size(); ++i) {
        std::string damaged = file;
        damaged[i] ^= 0x10;
        CHECK_THROWS_AS(decode_image(damaged, "a.png"), Failure);
    }
}

TEST_CASE("an EXR keeps floats exactly, and a cut one is refused") {
    const ImageF image(3, 40, {-1.5e-20F, 7e12F, 0.1F, 1});
    const std::string file = encode_exr(image, 3, "note");
    CHECK(exr_note(file) == "note");
    CHECK(std::get<ImageF>(decode_image(file, "a.exr")).at(2, 39) == image.at(0, 0));
    CHECK(decode_exr(encode_exr(image, 1), "a.exr").at(0, 0) == glm::vec4(glm::vec3(-1.5e-20F), 1));
    CHECK_THROWS_AS(decode_image(file.substr(0, file.size() - 9), "a.exr"), Failure);
}

TEST_CASE("a run-length Radiance file that is cut short is refused") {
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 8\n";
    const std::string row("\2\2\0\x08\x88\x80\x88\x40\x88\x20\x88\x81", 12);
    CHECK(std::get<ImageF>(decode_image(header + row + row, "a.hdr")).at(7, 1) == glm::vec4(1, 0.5F, 0.25F, 1));
    CHECK_THROWS_AS(decode_image(header + row + row.substr(0, 6), "a.hdr"), Failure);
}

}  // namespace tintype
