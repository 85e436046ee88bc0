#include "image/bc7.hpp"

#include <bit>
#include <string_view>

namespace tintype {
namespace {

// All but the first are numbers of bits.
struct Bc7Mode {
    int subsets, partition, rotation, index_choice, color, alpha, own_low_bit, shared_low_bit, index, second_index;
};

constexpr std::array<Bc7Mode, 8> bc7_modes{{{3, 4, 0, 0, 4, 0, 1, 0, 3, 0},
                                            {2, 6, 0, 0, 6, 0, 0, 1, 3, 0},
                                            {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
                                            {2, 6, 0, 0, 7, 0, 1, 0, 2, 0},
                                            {1, 0, 2, 1, 5, 6, 0, 0, 2, 3},
                                            {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
                                            {1, 0, 0, 0, 7, 7, 1, 0, 4, 0},
                                            {2, 6, 0, 0, 5, 5, 1, 0, 2, 0}}};

// For each partition, the subset of each texel, in one bit or in two.
constexpr std::array<std::uint16_t, 64> two_subsets{
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80, 0xE800, 0xFFE8,
    0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310, 0x3100, 0x8CCE, 0x088C, 0x3110,
    0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA, 0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696,
    0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC, 0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720,
    0xC936, 0x936C, 0x39C6, 0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
constexpr std::array<std::uint32_t, 64> three_subsets{
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

// For each partition, as a hexadecimal digit, the texel of a later subset whose index lacks its top bit.
constexpr std::string_view second_of_two = "FFFFFFFFFFFFFFFFF282288F28228822FF6828FF28222FF66268FF22FFFFF22F";
constexpr std::string_view second_of_three = "33FF83FF88666533338F336A588685FF8F356A8FF3F5FFFF3F55585A5A8DFC33";
constexpr std::string_view third_of_three = "F883FF38FFFFFFF8F8F3F8F83F6AFFA8F3FAA89A6F8F3668F3FFFFFFFFFF3FF8";

class Bc7Block {
public:
    Bc7Block(const char* bytes, int mode) : bytes_(bytes), position_(mode + 1), mode_(bc7_modes.at(mode)) {}

    std::array<glm::u8vec4, 16> decode() {
        const int partition = take(mode_.partition), rotation = take(mode_.rotation);
        const bool swaps_indices = take(mode_.index_choice) != 0;
        const std::array<glm::ivec4, 6> ends = read_endpoints();
        std::array<int, 16> color = read_weights(mode_.index, partition);
        std::array<int, 16> alpha = mode_.second_index > 0 ? read_weights(mode_.second_index, partition) : color;
        if (swaps_indices) std::swap(color, alpha);
        std::array<glm::u8vec4, 16> texels{};
        for (int i = 0; i < 16; ++i) {
            const std::size_t subset = mode_.subsets == 3   ? three_subsets.at(partition) >> 2 * i & 3
                                       : mode_.subsets == 2 ? two_subsets.at(partition) >> i & 1
                                                            : 0;
            const glm::ivec4 weight(glm::ivec3(color.at(i)), alpha.at(i));
            texels.at(i) = (ends.at(2 * subset) * (64 - weight) + ends.at(2 * subset + 1) * weight + 32) / 64;
            if (rotation > 0) std::swap(texels.at(i).a, texels.at(i)[rotation - 1]);
        }
        return texels;
    }

private:
    int take(int count) {
        int value = 0;
        for (int i = 0; i < count; ++i, ++position_) value |= (bytes_[position_ / 8] >> position_ % 8 & 1) << i;
        return value;
    }

    std::array<glm::ivec4, 6> read_endpoints() {
        std::array<glm::ivec4, 6> ends{};
        const glm::ivec4 stored(glm::ivec3(mode_.color), mode_.alpha);
        for (int channel = 0; channel < 4; ++channel)
            for (int i = 0; i < 2 * mode_.subsets; ++i) ends.at(i)[channel] = take(stored[channel]);
        const int extra = mode_.own_low_bit + mode_.shared_low_bit;
        for (int i = 0, low_bit = 0; i < 2 * mode_.subsets; ++i) {
            if (mode_.own_low_bit > 0 || i % 2 == 0) low_bit = take(extra);
            const glm::ivec4 top = (ends.at(i) << extra | low_bit) << (8 - extra - stored);
            ends.at(i) = top | top >> (stored + extra);
            if (mode_.alpha == 0) ends.at(i).a = 255;
        }
        return ends;
    }

    // Out of 64.
    std::array<int, 16> read_weights(int bits, int partition) {
        std::array<int, 16> weights{};
        const int most = (1 << bits) - 1;
        for (int i = 0; i < 16; ++i) {
            const char digit = "0123456789ABCDEF"[i];
            const bool is_short =
                i == 0 || (mode_.subsets == 2 && second_of_two[partition] == digit) ||
                (mode_.subsets == 3 && (second_of_three[partition] == digit || third_of_three[partition] == digit));
            weights.at(i) = (take(bits - int(is_short)) * 64 + most / 2) / most;
        }
        return weights;
    }

    const char* bytes_;
    int position_;
    const Bc7Mode& mode_;
};

}  // namespace

std::array<glm::u8vec4, 16> decode_bc7_block(const char* block) {
    const int mode = std::countr_zero(static_cast<unsigned char>(block[0]));
    return mode < 8 ? Bc7Block(block, mode).decode() : std::array<glm::u8vec4, 16>{};
}

}  // namespace tintype
