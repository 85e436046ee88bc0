#include "regress/models/codec_error.hpp"

#include "image/decode.hpp"
#include "image/webp_chunks.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace tintype {
namespace {

unsigned byte_or_zero(std::string_view bytes, std::size_t at) {
    return at < bytes.size() ? std::uint8_t(bytes[at]) : 0;
}

// The place in the block of each coefficient, in the order in which JPEG lists them.
std::vector<int> zigzag_order() {
    std::vector<int> order;
    for (int diagonal = 0; diagonal < 15; ++diagonal)
        for (int i = std::max(diagonal - 7, 0); i <= std::min(diagonal, 7); ++i)
            order.push_back(diagonal % 2 == 1 ? 8 * i + diagonal - i : 8 * (diagonal - i) + i);
    return order;
}

// ITU-T T.81, sections B.2.2 and B.2.4.1. Its transform is orthonormal.
CodecError jpeg_error(std::string_view bytes) {
    const auto byte = [&](std::size_t at) { return byte_or_zero(bytes, at); };
    using Table = std::array<double, 64>;
    std::array<Table, 4> tables{};
    std::size_t frame = bytes.size();
    for (std::size_t at = bytes.find("\xff\xd8") + 2; (at = bytes.find('\xff', at)) < bytes.size();) {
        const unsigned marker = byte(at + 1);
        if (marker == 0xda) break;
        const std::size_t end = marker == 0xff || marker == 0 ? at + 1 : at + 2 + byte(at + 2) * 256 + byte(at + 3);
        if (marker >= 0xc0 && marker <= 0xc2) frame = at + 4;
        for (std::size_t next = at + 4; marker == 0xdb && next < end;) {
            const bool is_wide = byte(next) >= 16;
            Table& table = tables.at(byte(next++) & 3);
            for (const int place : zigzag_order()) {
                table.at(place) = is_wide ? byte(next) * 256 + byte(next + 1) : byte(next);
                next += is_wide ? 2 : 1;
            }
        }
        at = end;
    }
    CodecError error;
    const auto sampling = [&](std::size_t component) {
        const unsigned factors = byte(frame + 7 + 3 * component);
        return glm::max(glm::ivec2(factors >> 4, factors & 15), 1);
    };
    for (std::size_t component = 0; component < byte(frame + 5); ++component) {
        const Table& table = tables.at(byte(frame + 8 + 3 * component) & 3);
        const int kind = component == 0 ? 0 : 1;
        const double squares = std::inner_product(table.begin(), table.end(), table.begin(), 0.0);
        if (component == 0) error.luma_steps.assign(table.begin(), table.end());
        error.noise[kind] = std::max(error.noise[kind], std::sqrt(squares / 64) / 2);
        error.bias[kind] = std::max(error.bias[kind], table[0] / 8 / 2);
        error.subsampling = glm::max(error.subsampling, sampling(0) / sampling(component));
    }
    return error;
}

// The boolean decoder of RFC 6386, section 7, for the header's bits, whose probability is one half.
class Vp8Bits {
public:
    explicit Vp8Bits(std::string_view bytes)
        : bytes_(bytes), value_(byte_or_zero(bytes, 0) << 8 | byte_or_zero(bytes, 1)) {}

    bool flag() {
        const unsigned split = 1 + (range_ - 1) / 2;
        const bool is_set = value_ >= split << 8;
        value_ -= is_set ? split << 8 : 0;
        for (range_ = is_set ? range_ - split : split; range_ < 128; range_ *= 2) {
            value_ *= 2;
            if (++shifts_ % 8 == 0) value_ |= byte_or_zero(bytes_, 1 + shifts_ / 8);
        }
        return is_set;
    }

    int number(int bits) {
        int value = 0;
        while (bits-- > 0) value = 2 * value + (flag() ? 1 : 0);
        return value;
    }

    // The largest of `count` signed numbers, each of which is 0 unless a flag announces it.
    int largest_of(int count, int bits) {
        int largest = -(1 << bits);
        while (count-- > 0) {
            const bool is_given = flag();
            const int size = is_given ? number(bits) : 0;
            largest = std::max(largest, is_given && flag() ? -size : size);
        }
        return largest;
    }

private:
    std::string_view bytes_;
    unsigned value_;
    unsigned range_ = 255;
    std::size_t shifts_ = 0;
};

// RFC 6386, section 19.2. The coarsest of the frame's segments counts.
CodecError vp8_error(std::string_view frame) {
    constexpr std::size_t plain_header = 10;
    Vp8Bits bits(frame.substr(std::min(plain_header, frame.size())));
    bits.number(2);
    bool is_absolute = false;
    int segment_index = 0, segment_level = 0;
    if (bits.flag()) {
        const bool has_map = bits.flag();
        if (bits.flag()) {
            is_absolute = bits.flag();
            segment_index = bits.largest_of(4, 7);
            segment_level = bits.largest_of(4, 6);
        }
        for (int i = 0; has_map && i < 3; ++i) bits.number(bits.flag() ? 8 : 0);
    }
    bits.flag();
    const int base_level = bits.number(6), level = segment_level + (is_absolute ? 0 : base_level);
    bits.number(3);
    const bool adjusts_filter = bits.flag();
    if (adjusts_filter && bits.flag()) bits.largest_of(8, 6);
    bits.number(2);
    const int base_index = bits.number(7), index = segment_index + (is_absolute ? 0 : base_index);
    const int luma_index = index + std::max(bits.largest_of(3, 4), 0);
    const int chroma_index = index + std::max(bits.largest_of(2, 4), 0);

    // The table of section 14.1 starts at 4 and rises by 1, then by 2, and then by up to 5 for each index. The
    // transform doubles its values, and luma has only 219 levels.
    const auto step = [](int at) {
        return (4 + std::max(at, 0) + std::max(at - 54, 0) + 2 * std::max(at - 83, 0)) / 2.0 * 255 / 219;
    };
    const glm::dvec2 steps(step(luma_index), step(chroma_index));
    // Section 15.2: an edge is filtered if 2.5 times its step is within 2 * (level + 2) + level.
    const double deblocking = level > 0 ? (3 * level + 4) / 2.5 * 255 / 219 : 0;
    return {
        .block = 4, .noise = steps / 2.0, .bias = steps / 4.0 / 2.0, .subsampling = {2, 2}, .deblocking = deblocking};
}

}  // namespace

std::optional<CodecError> codec_error(std::string_view bytes) {
    if (is_jpeg(bytes)) return jpeg_error(bytes);
    const std::string_view frame = is_webp(bytes) ? find_webp_chunk(bytes, "VP8 ") : "";
    if (frame.empty()) return std::nullopt;
    CodecError error = vp8_error(frame);
    error.rounds_alpha = (byte_or_zero(find_webp_chunk(bytes, "ALPH"), 0) & 0x30) != 0;
    return error;
}

}  // namespace tintype
