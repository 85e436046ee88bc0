#include "image/fast_png.hpp"

#include <libdeflate.h>

#include <array>
#include <bit>
#include <cstring>
#include <numeric>

namespace tintype {
namespace {

// A pixel's channels are the first four lanes.
using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
using Channels [[gnu::vector_size(16)]] = std::int16_t;

Channels widened(const void* pixel) {
    using Words [[gnu::vector_size(16)]] = std::uint32_t;
    std::uint32_t word = 0;
    std::memcpy(&word, pixel, sizeof word);
    return Channels(
        __builtin_shufflevector(Bytes(Words{word}), Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
}

glm::u8vec4 narrowed(Channels channels) {
    using Half [[gnu::vector_size(8)]] = std::uint8_t;
    return std::bit_cast<std::array<glm::u8vec4, 2>>(__builtin_convertvector(channels, Half))[0];
}

Channels paeth(Channels left, Channels above, Channels corner) {
    const auto size_of = [](Channels value) { return value > -value ? value : -value; };
    const Channels to_left = size_of(above - corner), to_above = size_of(left - corner);
    const Channels to_corner = size_of(left + (above - 2 * corner));
    const Channels other = to_above > to_corner ? corner : above;
    return to_left > (to_above < to_corner ? to_above : to_corner) ? other : left;
}

// The PNG specification, section 9.2. The pixel to the left stays in a register. `follows_above` tells that the
// prediction is the pixel above wherever the pixel to the left equals the one above it, so that residues of zero, which
// fill screenshots, copy the row above.
template <int Count>
void unfilter_row(const std::uint8_t* filtered, const glm::u8vec4* above, glm::u8vec4* row, int width,
                  bool follows_above, auto predict) {
    constexpr int run = 8;
    constexpr Channels opaque{0, 0, 0, Count == 3 ? 255 : 0};
    Channels left{}, corner{};
    for (int x = 0; x < width;) {
        const int end = std::min(x + run, width);
        if (follows_above && x > 0 && end == x + run && row[x - 1] == above[x - 1]) {
            std::array<std::uint64_t, Count> residues{};
            std::memcpy(residues.data(), filtered + Count * x, sizeof residues);
            if (std::accumulate(residues.begin(), residues.end(), std::uint64_t{0}, std::bit_or()) == 0) {
                std::memcpy(row + x, above + x, run * sizeof *row);
                left = corner = widened(above + end - 1);
                x = end;
                continue;
            }
        }
        for (; x < end; ++x) {
            const Channels up = widened(above + x);
            left = (widened(filtered + Count * x) + predict(left, up, corner)) & 255;
            corner = up;
            row[x] = narrowed(left | opaque);
        }
    }
}

template <int Count>
bool unfilter(const std::uint8_t* filtered, Image8& image) {
    const std::vector<glm::u8vec4> black(image.width(), glm::u8vec4(0, 0, 0, Count == 3 ? 255 : 0));
    for (int y = 0; y < image.height(); ++y, filtered += 1 + Count * image.width()) {
        const auto run = [&](bool follows_above, auto predict) {
            unfilter_row<Count>(filtered + 1, y > 0 ? image.row(y - 1) : black.data(), image.row(y), image.width(),
                                follows_above, predict);
        };
        switch (filtered[0]) {
        case 0: run(false, [](Channels, Channels, Channels) { return Channels{}; }); break;
        case 1: run(false, [](Channels left, Channels, Channels) { return left; }); break;
        case 2: run(true, [](Channels, Channels above, Channels) { return above; }); break;
        case 3: run(false, [](Channels left, Channels above, Channels) { return (left + above) >> 1; }); break;
        case 4:
            run(true, [](Channels left, Channels above, Channels corner) { return paeth(left, above, corner); });
            break;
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
    auto* memory = static_cast<std::uint8_t*>(std::malloc(capacity + 1));  // A pixel is read as four bytes.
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
