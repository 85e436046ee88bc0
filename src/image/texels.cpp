#include "image/texels.hpp"

#include "image/color.hpp"
#include "image/convert.hpp"

#include <glm/common.hpp>
#include <half.h>

#include <utility>

namespace tintype {
namespace {

// A codec converts a stored texel to a linear value that can be averaged, and back.
template <class Pixel>
struct LinearCodec {
    static glm::vec4 load(Pixel texel) { return texel; }
    static Pixel store(glm::vec4 value) { return Pixel(std::is_same_v<Pixel, glm::vec4> ? value : value + 0.5F); }
};

struct SrgbCodec {
    const SrgbTables& srgb = SrgbTables::get();

    glm::vec4 load(glm::u8vec4 texel) const {
        return {srgb.decode(texel.r), srgb.decode(texel.g), srgb.decode(texel.b), float(texel.a) / 255};
    }
    glm::u8vec4 store(glm::vec4 value) const {
        return {srgb.encode(value.r), srgb.encode(value.g), srgb.encode(value.b), to_unorm8(value.a)};
    }
};

struct HalfCodec {
    static glm::vec4 load(glm::u16vec4 texel) {
        return {imath_half_to_float(texel.r), imath_half_to_float(texel.g), imath_half_to_float(texel.b),
                imath_half_to_float(texel.a)};
    }
    static glm::u16vec4 store(glm::vec4 value) {
        return {imath_float_to_half(value.r), imath_float_to_half(value.g), imath_float_to_half(value.b),
                imath_float_to_half(value.a)};
    }
};

// The weights of source texels 2i, 2i + 1 and 2i + 2 in texel i of the next level.
glm::vec3 downsample_weights(int source_size, int i) {
    if (source_size == 1) return {1, 0, 0};
    if (source_size % 2 == 0) return {0.5F, 0.5F, 0};
    const int size = source_size / 2;
    return glm::vec3(size - i, size, i + 1) / float(source_size);
}

template <class Pixel>
void downsample_even_row(const Pixel* upper, const Pixel* lower, Pixel* result, int count, const auto& codec) {
    for (int x = 0; x < count; ++x)
        result[x] = codec.store(0.25F * (codec.load(upper[2 * x]) + codec.load(upper[2 * x + 1]) +
                                         codec.load(lower[2 * x]) + codec.load(lower[2 * x + 1])));
}

// Integer arithmetic, which compilers vectorise. Ties round to even, so that mip levels do not brighten.
void downsample_even_row(const glm::u8vec4* upper, const glm::u8vec4* lower, glm::u8vec4* result, int count,
                         const LinearCodec<glm::u8vec4>&) {
    const std::uint8_t* __restrict a = &upper->r;
    const std::uint8_t* __restrict b = &lower->r;
    std::uint8_t* __restrict out = &result->r;
    for (std::size_t x = 0; x < std::size_t(count); ++x) {
        for (std::size_t c = 0; c < 4; ++c) {
            const auto sum = std::uint16_t(a[8 * x + c] + a[8 * x + 4 + c] + b[8 * x + c] + b[8 * x + 4 + c]);
            out[4 * x + c] = std::uint8_t((sum + 1 + (sum >> 2 & 1)) >> 2);
        }
    }
}

template <class Pixel>
Raster<Pixel> downsample(const Raster<Pixel>& source, const auto& codec) {
    Raster<Pixel> result(std::max(source.width() / 2, 1), std::max(source.height() / 2, 1));
    for (int y = 0; y < result.height(); ++y) {
        if (source.width() % 2 == 0 && source.height() % 2 == 0) {
            downsample_even_row(source.row(2 * y), source.row(2 * y + 1), result.row(y), result.width(), codec);
            continue;
        }
        const glm::vec3 down = downsample_weights(source.height(), y);
        for (int x = 0; x < result.width(); ++x) {
            const glm::vec3 across = downsample_weights(source.width(), x);
            glm::vec4 sum(0);
            for (int j = 0; j < 3 && down[j] > 0; ++j)
                for (int i = 0; i < 3 && across[i] > 0; ++i)
                    sum += codec.load(source.at(2 * x + i, 2 * y + j)) * (across[i] * down[j]);
            result.at(x, y) = codec.store(sum);
        }
    }
    return result;
}

template <class Pixel>
std::vector<AnyImage> mip_chain(Raster<Pixel> level, bool mips, const auto& codec) {
    std::vector<AnyImage> levels;
    while (mips && level.count() > 1) {
        Raster<Pixel> next = downsample(level, codec);
        levels.emplace_back(std::exchange(level, std::move(next)));
    }
    levels.emplace_back(std::move(level));
    return levels;
}

template <class Pixel>
bool has_translucent_pixel(const Raster<Pixel>& image) {
    using Channel = typename Pixel::value_type;
    constexpr Channel opaque = std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;
    Channel min_alpha = opaque;
    for (const Pixel& pixel : image.pixels()) min_alpha = std::min(min_alpha, pixel.a);
    return min_alpha < opaque;
}

}  // namespace

void apply_swizzle(AnyImage& image, const std::string& swizzle) {
    if (swizzle.empty()) return;
    glm::ivec4 sources;
    for (int i = 0; i < 4; ++i) sources[i] = int(std::string_view("rgba01").find(swizzle.at(i)));
    std::visit(
        [&]<class Pixel>(Raster<Pixel>& raster) {
            using Channel = typename Pixel::value_type;
            constexpr Channel one = std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;
            for (Pixel& pixel : raster.pixels()) {
                const std::array<Channel, 6> values{pixel.r, pixel.g, pixel.b, pixel.a, 0, one};
                pixel = {values[sources.r], values[sources.g], values[sources.b], values[sources.a]};
            }
        },
        image);
}

Texels make_texels(AnyImage image, const TexelOptions& options) {
    apply_swizzle(image, options.swizzle);
    const bool translucent =
        options.alpha_is_opacity && std::visit([](const auto& raster) { return has_translucent_pixel(raster); }, image);
    if (options.flip) std::visit([](auto& raster) { raster.flip_rows(); }, image);
    const bool srgb = options.encoding == Encoding::srgb;

    if (auto* bytes = std::get_if<Image8>(&image); bytes != nullptr && !translucent) {
        if (srgb) return {TexelFormat::srgb8, mip_chain(std::move(*bytes), options.mips, SrgbCodec{})};
        return {TexelFormat::unorm8, mip_chain(std::move(*bytes), options.mips, LinearCodec<glm::u8vec4>{})};
    }
    if (auto* words = std::get_if<Image16>(&image); words != nullptr && !translucent && !srgb)
        return {TexelFormat::unorm16, mip_chain(std::move(*words), options.mips, LinearCodec<glm::u16vec4>{})};

    // Premultiplied, so that filtering does not pull in the colour of invisible texels. That needs more than 8 bits.
    const bool was_float = std::holds_alternative<ImageF>(image);
    ImageF linear = to_linear(std::move(image), options.encoding);
    if (translucent) std::ranges::transform(linear.pixels(), linear.data(), premultiplied);
    if (was_float)
        return {TexelFormat::float32, mip_chain(std::move(linear), options.mips, LinearCodec<glm::vec4>{}),
                translucent};
    Image16 halves(linear.width(), linear.height());
    std::ranges::transform(linear.pixels(), halves.data(), HalfCodec::store);
    linear = {};
    return {TexelFormat::float16, mip_chain(std::move(halves), options.mips, HalfCodec{}), translucent};
}

}  // namespace tintype
