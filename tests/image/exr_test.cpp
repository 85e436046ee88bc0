// Kinds of OpenEXR file that OpenImageIO cannot write. tests/cli/exr_test.py covers the others.
#include "base/diagnostics.hpp"
#include "compare/layers.hpp"
#include "image/exr.hpp"

#include <doctest/doctest.h>

#include <array>
#include <bit>

namespace tintype {
namespace {

struct StoredChannel {
    std::string name;
    int sampling = 1;
    float value = 0;
};

std::string words(std::initializer_list<std::int32_t> values) {
    return {reinterpret_cast<const char*>(values.begin()), 4 * values.size()};
}

std::string attribute(const std::string& name, const std::string& type, const std::string& value) {
    return name + '\0' + type + '\0' + words({int(value.size())}) + value;
}

std::string header_of(const std::vector<StoredChannel>& channels) {
    constexpr int float_type = 2;
    const int one = std::bit_cast<int>(1.0F);
    std::string list;
    for (const auto& [name, sampling, value] : channels)
        list += name + '\0' + words({float_type, 0, sampling, sampling});
    return attribute("channels", "chlist", list + '\0') + attribute("compression", "compression", {'\0'}) +
           attribute("dataWindow", "box2i", words({0, 0, 7, 7})) +
           attribute("displayWindow", "box2i", words({0, 0, 7, 7})) + attribute("lineOrder", "lineOrder", {'\0'}) +
           attribute("pixelAspectRatio", "float", words({one})) +
           attribute("screenWindowCenter", "v2f", words({0, 0})) +
           attribute("screenWindowWidth", "float", words({one}));
}

constexpr int exr_magic = 20000630;

// An uncompressed 8x8 file. The channels must be in alphabetical order.
std::string uniform_exr(const std::vector<StoredChannel>& channels) {
    std::string start = words({exr_magic, 2}) + header_of(channels) + '\0';
    const std::size_t first_line = start.size() + 8 * sizeof(std::uint64_t);
    std::string lines;
    for (int y = 0; y < 8; ++y) {
        start += words({int(first_line + lines.size()), 0});
        std::string line;
        for (const auto& [name, sampling, value] : channels)
            for (int x = 0; x < 8 && y % sampling == 0; x += sampling) line += words({std::bit_cast<int>(value)});
        lines += words({y, int(line.size())}) + line;
    }
    return start + lines;
}

// An 8x8 file of one tile for each mip level, with a grey for each.
std::string mipmapped_exr(const std::array<float, 4>& greys) {
    constexpr int tiled = 0x202;
    constexpr char mipmap = 1;
    std::string start =
        words({exr_magic, tiled}) + header_of({{"Y"}}) + attribute("tiles", "tiledesc", words({8, 8}) + mipmap) + '\0';
    const std::size_t first_tile = start.size() + greys.size() * sizeof(std::uint64_t);
    std::string tiles;
    for (int level = 0; level < 4; ++level) {
        const int pixels = (8 >> level) * (8 >> level);
        start += words({int(first_tile + tiles.size()), 0});
        tiles += words({0, 0, level, level, 4 * pixels});
        for (int i = 0; i < pixels; ++i) tiles += words({std::bit_cast<int>(greys[level])});
    }
    return start + tiles;
}

std::string luminance_chroma_exr(glm::vec3 color) {
    const float luminance = 0.2126F * color.r + 0.7152F * color.g + 0.0722F * color.b;
    return uniform_exr({{"BY", 2, color.b / luminance - 1}, {"RY", 2, color.r / luminance - 1}, {"Y", 1, luminance}});
}

FileComparison compare_bytes(const std::string& expected, const std::string& actual) {
    return compare_encoded({"a.exr", expected}, {"b.exr", actual}, {}, DrawDifference::never);
}

}  // namespace

TEST_CASE("an EXR of luminance and subsampled chroma is read as colour") {
    const glm::vec3 color(0.8F, 0.3F, 0.1F);
    const ImageF image = decode_exr(luminance_chroma_exr(color), "a.exr");
    for (const glm::vec4& pixel : image.pixels())
        for (int c = 0; c < 3; ++c) REQUIRE(pixel[c] == doctest::Approx(color[c]).epsilon(1e-3));

    const std::string as_rgb = encode_exr(ImageF(8, 8, {color, 1}), 3);
    CHECK(compare_bytes(as_rgb, luminance_chroma_exr(color)).comparison().same());
    const auto with_chroma = [](float red) { return uniform_exr({{"BY", 2, 0}, {"RY", 2, red}, {"Y", 1, 0.5F}}); };
    CHECK(!compare_bytes(with_chroma(0), with_chroma(0.2F)).comparison().same());
}

TEST_CASE("a deep part of an EXR is refused by its name") {
    const auto part = [](const std::string& name, const std::string& type) {
        return header_of({{"Z"}}) + attribute("name", "string", name) + attribute("type", "string", type) + '\0';
    };
    constexpr int deep_and_multipart = 0x1802;
    const std::string file =
        words({exr_magic, deep_and_multipart}) + part("flat", "scanlineimage") + part("smoke", "deepscanline") + '\0';
    CHECK_THROWS_WITH_AS(compare_bytes(file, file), doctest::Contains("the part \"smoke\" holds deep data"), Failure);
}

TEST_CASE("the mip levels of EXR files are compared where both have them") {
    const std::string odd = mipmapped_exr({0.5F, 0.5F, 0.1F, 0.5F});
    CHECK(summarize(compare_bytes(mipmapped_exr({0.5F, 0.5F, 0.5F, 0.5F}), odd))
              .starts_with("layer \"RGB (level 2, 2)\": pixel"));
    CHECK(summarize(compare_bytes(uniform_exr({{"Y", 1, 0.5F}}), odd)) == "identical");
}

}  // namespace tintype
