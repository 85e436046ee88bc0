#include "image/fast_png.hpp"

#include <libdeflate.h>

#include <array>

namespace tintype {
namespace {

int paeth(int left, int above, int corner) {
    const int to_left = std::abs(above - corner), to_above = std::abs(left - corner);
    const int to_corner = std::abs(left + above - 2 * corner);
    const int other = to_above <= to_corner ? above : corner;
    return to_left <= std::min(to_above, to_corner) ? left : other;
}

// The PNG specification, section 9.2. The pixel to the left stays in registers.
template <int Channels>
void unfilter_row(const std::uint8_t* filtered, const glm::u8vec4* above, glm::u8vec4* row, int width, auto predict) {
    std::array<int, 4> left{0, 0, 0, Channels == 3 ? 255 : 0}, corner{};
    for (int x = 0; x < width; ++x, filtered += Channels) {
        const glm::u8vec4 up = above[x];
#pragma GCC unroll 4
        for (int c = 0; c < Channels; ++c) {
            left[c] = (filtered[c] + predict(left[c], up[c], corner[c])) & 255;
            corner[c] = up[c];
        }
        row[x] = glm::u8vec4(left[0], left[1], left[2], left[3]);
    }
}

template <int Channels>
bool unfilter(const std::uint8_t* filtered, Image8& image) {
    const std::vector<glm::u8vec4> zeros(image.width(), glm::u8vec4(0));
    for (int y = 0; y < image.height(); ++y, filtered += 1 + Channels * image.width()) {
        const auto run = [&](auto predict) {
            unfilter_row<Channels>(filtered + 1, y > 0 ? image.row(y - 1) : zeros.data(), image.row(y), image.width(),
                                   predict);
        };
        switch (filtered[0]) {
        case 0: run([](int, int, int) { return 0; }); break;
        case 1: run([](int left, int, int) { return left; }); break;
        case 2: run([](int, int above, int) { return above; }); break;
        case 3: run([](int left, int above, int) { return (left + above) / 2; }); break;
        case 4: run([](int left, int above, int corner) { return paeth(left, above, corner); }); break;
        default: return false;
        }
    }
    return true;
}

}  // namespace

std::optional<Image8> decode_png_fast(const PngChunks& png) {
    using namespace std::string_view_literals;
    if (png.chunks.empty() || png.chunks[0].type != "IHDR" || png.chunks[0].data.size() != 13) return std::nullopt;
    const std::string_view header = png.chunks[0].data;
    const int channels = header.ends_with("\10\2\0\0\0"sv) ? 3 : header.ends_with("\10\6\0\0\0"sv) ? 4 : 0;
    if (channels == 0) return std::nullopt;
    std::string joined;
    std::string_view compressed;
    for (const PngChunk& chunk : png.chunks) {
        if (chunk.type == "tRNS") return std::nullopt;
        if (chunk.type != "IDAT") continue;
        // A single chunk needs no copy.
        if (!compressed.empty() && joined.empty()) joined = compressed;
        compressed = compressed.empty() ? chunk.data : joined.append(chunk.data);
    }

    // Decompresses into the end of the image's own memory, so that writing pixels never overtakes reading them.
    const int width = int(big_endian(header)), height = int(big_endian(header.substr(4)));
    const std::size_t size = (1 + std::size_t(channels) * width) * height,
                      capacity = (1 + std::size_t{4} * width) * height;
    auto* memory = static_cast<std::uint8_t*>(std::malloc(capacity));
    if (memory == nullptr) throw std::bad_alloc();
    Image8 image = Image8::adopt(reinterpret_cast<glm::u8vec4*>(memory), width, height);
    std::uint8_t* filtered = memory + capacity - size;
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!inflater || libdeflate_zlib_decompress(inflater.get(), compressed.data(), compressed.size(), filtered, size,
                                                nullptr) != LIBDEFLATE_SUCCESS)
        return std::nullopt;
    if (!(channels == 3 ? unfilter<3>(filtered, image) : unfilter<4>(filtered, image))) return std::nullopt;
    return image;
}

}  // namespace tintype
