#include "regress/models/map_change.hpp"

#include "base/text.hpp"
#include "image/color_space.hpp"
#include "image/convert.hpp"
#include "image/decode.hpp"
#include "image/load.hpp"
#include "image/texels.hpp"
#include "image/webp_chunks.hpp"
#include "regress/models/codec_error.hpp"

#include <fmt/core.h>

#include <bitset>
#include <numbers>

namespace tintype {
namespace {

// ITU-R BT.601, which JPEG and WebP both use.
constexpr glm::vec3 luma_weights(0.299F, 0.587F, 0.114F);
constexpr double largest_chroma_gain = 1.772;

// A map's values as 8-bit levels, kept at the depth of its file.
class MapTexels {
public:
    explicit MapTexels(const MapUse& use) {
        if (use.image == nullptr) {
            image_ = ImageF(1, 1, use.neutral / 255.0F);
            return;
        }
        const FileData& file = use.image->from_model;
        image_ = load_image(file, {.heeds_color_space = use.is_color && use.image->heeds_color_space});
        apply_swizzle(image_, use.image->swizzle);
        if (!use.image->flip.value_or(true)) std::visit([](auto& raster) { raster.flip_rows(); }, image_);
    }

    glm::ivec2 size() const { return size_of(image_); }
    bool has_8_bits() const { return std::holds_alternative<Image8>(image_); }

    glm::vec4 at(int x, int y) const {
        if (const auto* bytes = std::get_if<Image8>(&image_)) return bytes->at(x, y);
        if (const auto* words = std::get_if<Image16>(&image_)) return glm::vec4(words->at(x, y)) / 257.0F;
        return std::get<ImageF>(image_).at(x, y) * 255.0F;
    }

    void resize(glm::ivec2 new_size) {
        const glm::ivec2 old_size = size();
        if (new_size == old_size) return;
        image_ = resample(to_linear(std::move(image_), Encoding::none), {{0, 0}, old_size}, new_size);
    }

    void take_channels(const MapTexels& other, glm::bvec4 channels) {
        ImageF mixed(size().x, size().y);
        for (int y = 0; y < mixed.height(); ++y)
            for (int x = 0; x < mixed.width(); ++x)
                mixed.at(x, y) = glm::mix(at(x, y), other.at(x, y), channels) / 255.0F;
        image_ = std::move(mixed);
    }

private:
    AnyImage image_;
};

struct LevelRange {
    glm::vec4 low{std::numeric_limits<float>::max()}, high{std::numeric_limits<float>::lowest()};

    void add(glm::vec4 value) {
        low = glm::min(low, value);
        high = glm::max(high, value);
    }
    glm::vec4 excess(glm::vec4 value) const { return value - glm::min(glm::max(value, low), high); }
};

float largest_channel(glm::vec3 value) {
    return std::max({value.x, value.y, value.z});
}

void for_each_texel(glm::ivec2 corner, glm::ivec2 extent, glm::ivec2 size, const auto& visit) {
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + extent.y, size.y); ++y)
        for (int x = std::max(corner.x, 0); x < std::min(corner.x + extent.x, size.x); ++x) visit(x, y);
}

// What VP8's loop filter adds to a value of a plane, as it smooths low steps between blocks (RFC 6386, section 15.3).
glm::vec3 deblocking_shift(const auto& read, glm::ivec2 at, glm::ivec2 size, int macroblock, double highest_step) {
    glm::vec3 shift(0);
    for (const int axis : {0, 1}) {
        for (const int edge : {at[axis] / 4 * 4, at[axis] / 4 * 4 + 4}) {
            if (edge == 0 || edge >= size[axis]) continue;
            const bool is_past = at[axis] >= edge;
            const int distance = is_past ? at[axis] - edge : edge - 1 - at[axis];
            glm::ivec2 own = at, other = at;
            own[axis] = is_past ? edge : edge - 1;
            other[axis] = is_past ? edge - 1 : edge;
            const glm::vec3 step = read(other) - read(own);
            const int share = edge % macroblock == 0 ? 27 - 9 * distance : 24 - 12 * distance;
            if (share > 0 && largest_channel(glm::abs(step)) <= highest_step) shift += step * (float(share) / 64);
        }
    }
    return shift;
}

using TexelBlock = std::array<float, 64>;

// The orthonormal transform of JPEG: ITU-T T.81, section A.3.3.
TexelBlock cosine_transform(TexelBlock values) {
    static const TexelBlock basis = [] {
        TexelBlock cosines{};
        for (int frequency = 0; frequency < 8; ++frequency)
            for (int x = 0; x < 8; ++x)
                cosines[8 * frequency + x] = float(std::cos((x + 0.5) * frequency * std::numbers::pi / 8) /
                                                   (frequency == 0 ? std::sqrt(8.0) : 2));
        return cosines;
    }();
    for (int axis = 0; axis < 2; ++axis) {
        TexelBlock transposed{};
        for (int i = 0; i < 64; ++i)
            for (int x = 0; x < 8; ++x) transposed[i] += basis[i / 8 * 8 + x] * values[i % 8 * 8 + x];
        values = transposed;
    }
    return values;
}

// A JPEG's own luma, which is whole where a vivid colour has been clipped. Nothing if the map shows other values.
std::optional<Raster<std::uint8_t>> stored_luma(const MapUse& use) {
    const FileData& file = use.image->from_model;
    const bool is_converted =
        use.is_color && use.image->heeds_color_space && stated_color_space(file.bytes) != ImageColorSpace{};
    if (is_converted || !use.image->swizzle.empty()) return std::nullopt;
    Raster<std::uint8_t> luma = decode_jpeg_luma(file.bytes, file.name);
    if (!use.image->flip.value_or(true)) luma.flip_rows();
    return luma;
}

// Its encoders replace the colours that alpha hides, even without loss.
bool is_webp_map(const MapUse& use) {
    return use.image != nullptr && is_webp(use.image->from_model.bytes);
}

class MapComparison {
public:
    MapComparison(const MapUse& before, const MapUse& after, const std::vector<MapUse>& packed, Leniency& leniency)
        : leniency_(leniency), old_(before), new_(after), channels_(glm::vec4(before.channels)),
          alpha_hides_color_(before.alpha_hides_color && is_webp_map(after)) {
        const glm::ivec2 old_size = old_.size();
        size_ = after.image != nullptr ? new_.size() : old_size;
        old_.resize(size_);
        new_.resize(size_);
        if (before.image != nullptr && size_ != old_size) smaller_old_.emplace(before);
        if (old_.has_8_bits() != new_.has_8_bits()) depth_error_ = 1;
        if (before.image != nullptr) old_codec_ = codec_error(before.image->from_model.bytes);
        if (after.image != nullptr) codec_ = codec_error(after.image->from_model.bytes);
        if (codec_) prepare_for_codec(packed);
        if (can_test_frequencies()) stored_luma_ = stored_luma(after);
    }

    std::string run() {
        constexpr int tile = 32;
        for (int y = 0; y < size_.y; y += tile) {
            for (int x = 0; x < size_.x; x += tile) {
                if (codec_) check_lossy_tile({x, y}, tile);
                for_each_texel({x, y}, {tile, tile}, size_, [&](int u, int v) { check_exact_channels(u, v); });
            }
        }
        if (count_ == 0) return {};
        return fmt::format("differs in {}{}, by up to {:.3g} of 255 levels at ({}, {})", codec_ ? "about " : "",
                           counted(std::min(count_, std::int64_t(size_.x) * size_.y), "texel"), worst_, worst_at_.x,
                           worst_at_.y);
    }

private:
    bool can_test_frequencies() const {
        return codec_ && !codec_->luma_steps.empty() && !old_codec_ && !smaller_old_ &&
               glm::vec3(channels_) == glm::vec3(1);
    }

    void prepare_for_codec(const std::vector<MapUse>& packed) {
        // The codec mixes the channels, so the error in one depends on what was packed beside it.
        for (const MapUse& use : packed) {
            MapTexels other(use);
            other.resize(size_);
            old_.take_channels(other, use.channels && glm::not_(glm::bvec4(channels_)));
        }
        const glm::ivec2 cell = codec_->subsampling, cells = (size_ + cell - 1) / cell;
        chroma_ = ImageF(cells.x, cells.y);
        for_each_texel({0, 0}, cells, cells, [&](int x, int y) {
            glm::vec4 sum(0);
            for_each_texel(cell * glm::ivec2(x, y), cell, size_, [&](int u, int v) {
                const glm::vec4 texel = old_.at(u, v);
                // libwebp weights colours by alpha.
                const float weight = codec_->block == 4 ? texel.a + 1e-3F : 1;
                sum += weight * glm::vec4(glm::vec3(texel) - glm::dot(glm::vec3(texel), luma_weights), 1);
            });
            chroma_.at(x, y) = sum / sum.a;
        });
        if (codec_->deblocking > 0) {
            deblocked_chroma_ = chroma_.clone();
            const auto read = [&](glm::ivec2 at) { return glm::vec3(chroma_.at(at.x, at.y)); };
            const double highest = largest_chroma_gain * (codec_->deblocking + codec_->noise.y);
            for_each_texel({0, 0}, cells, cells, [&](int x, int y) {
                deblocked_chroma_.at(x, y) += glm::vec4(deblocking_shift(read, {x, y}, cells, 8, highest), 0);
            });
        }
        if (codec_->bias.x > coarse::block_levels) leniency_.demand_pictures();
        // Two lossy files may both come from one original.
        if (old_codec_) {
            codec_->noise = glm::sqrt(codec_->noise * codec_->noise + old_codec_->noise * old_codec_->noise);
            codec_->bias += old_codec_->bias;
        }
        if (codec_->rounds_alpha) alpha_error_ = widest_alpha_gap();
    }

    double widest_alpha_gap() const {
        std::bitset<256> is_used;
        for_each_texel({0, 0}, size_, size_, [&](int x, int y) { is_used.set(std::uint8_t(new_.at(x, y).a)); });
        int widest = 0;
        for (int level = 0, last = -1; level < 256; ++level) {
            if (!is_used[level]) continue;
            if (last >= 0) widest = std::max(widest, level - last);
            last = level;
        }
        return widest / 2.0;
    }

    LevelRange old_range(glm::ivec2 corner, glm::ivec2 extent) const {
        LevelRange range;
        for_each_texel(corner, extent, size_, [&](int x, int y) { range.add(old_.at(x, y)); });
        return range;
    }

    // Any filter that enlarges an image gives a value between those of the texels nearby.
    LevelRange expected(int x, int y) const {
        LevelRange range{old_.at(x, y), old_.at(x, y)};
        if (!smaller_old_) return range;
        const glm::ivec2 size = smaller_old_->size(),
                         texel((glm::dvec2(x, y) + 0.5) * glm::dvec2(size) / glm::dvec2(size_));
        for_each_texel(texel - 1, {3, 3}, size, [&](int u, int v) { range.add(smaller_old_->at(u, v)); });
        return range;
    }

    float visibility(int x, int y) const { return alpha_hides_color_ ? old_.at(x, y).a / 255 : 1; }

    void check_exact_channels(int x, int y) {
        const glm::vec4 texel = new_.at(x, y);
        if (texel == old_.at(x, y)) return;
        const glm::vec4 error = glm::abs(expected(x, y).excess(texel)) * channels_;
        // Decoders of one JPEG may differ by 1 in luma and in chroma (ITU-T T.83), and then round.
        const double noise = depth_error_ + (old_codec_ ? 2 + largest_chroma_gain : 0);
        double color = codec_ || visibility(x, y) == 0 ? 0 : largest_channel(error);
        // They also choose their own filter to enlarge chroma.
        if (color > noise && old_codec_ && old_codec_->subsampling != glm::ivec2(1)) {
            const glm::vec3 old = old_.at(x, y);
            const float luma = glm::dot(glm::vec3(texel), luma_weights);
            LevelRange nearby;
            for_each_texel(glm::ivec2(x, y) - 1, {3, 3}, size_, [&](int u, int v) {
                nearby.add(old_.at(u, v) + glm::dot(old - glm::vec3(old_.at(u, v)), luma_weights));
            });
            const bool keeps_luma = std::abs(luma - glm::dot(old, luma_weights)) <= noise;
            if (keeps_luma) color = largest_channel(glm::abs(nearby.excess(texel)) * channels_);
        }
        if (visibility(x, y) == 0) leniency_.leave_to_pictures();
        if (!leniency_.allows(color, {0, noise, 1}) || !leniency_.allows(error.a, {0, depth_error_ + alpha_error_, 1}))
            record({x, y}, 1);
    }

    // In red, green, blue and luma: how far the texel is from the old one, and also from what subsampling chroma and
    // deblocking make of that.
    glm::vec4 lossy_error(int x, int y, bool with_deblocking) const {
        const auto with_luma = [](glm::vec3 color) { return glm::vec4(color, glm::dot(color, luma_weights)); };
        const glm::vec4 old = with_luma(old_.at(x, y));
        LevelRange range{old, old};
        const auto add = [&](float luma, const ImageF& plane) {
            const glm::vec3 chroma = sample_bilinear(plane, (glm::vec2(x, y) + 0.5F) / glm::vec2(codec_->subsampling));
            range.add(with_luma(glm::clamp(luma + chroma, 0.0F, 255.0F)));
        };
        add(old.w, chroma_);
        if (with_deblocking) {
            const auto read = [&](glm::ivec2 at) { return glm::vec3(with_luma(old_.at(at.x, at.y)).w); };
            const float luma =
                old.w + deblocking_shift(read, {x, y}, size_, 16, codec_->deblocking + codec_->noise.x).x;
            add(luma, chroma_);
            add(luma, deblocked_chroma_);
            add(old.w, deblocked_chroma_);
        }
        if (smaller_old_) {
            const LevelRange nearby = expected(x, y);
            range = {range.low + with_luma(nearby.low) - old, range.high + with_luma(nearby.high) - old};
        }
        const glm::vec3 used = channels_;
        return range.excess(with_luma(new_.at(x, y))) * glm::vec4(used, used.r * used.g * used.b) * visibility(x, y);
    }

    // `luma` and `color` are the codec's error. Converting to YCbCr and back rounds each of those by up to a level.
    bool allows(glm::vec4 error, double luma, double color) {
        return leniency_.allows(error.w, {0, luma + 1.5, 1}) &&
               leniency_.allows(largest_channel(error), {0, color + 1 + largest_chroma_gain, 1});
    }

    // JPEG's steps are far finer at the low frequencies, where an edit has most of its energy. Trellis quantization
    // may round the wrong way, so a whole step is allowed. Clipping spoils the test, as do a second codec and packing.
    bool has_allowed_frequencies(glm::ivec2 start) {
        if (!can_test_frequencies() || glm::any(glm::greaterThan(start + 8, size_))) return true;
        TexelBlock errors{};
        for (int i = 0; i < 64; ++i) {
            const int x = start.x + i % 8, y = start.y + i / 8;
            const glm::vec3 texel = stored_luma_ ? glm::vec3(stored_luma_->at(x, y)) : glm::vec3(new_.at(x, y));
            if (largest_channel(texel) >= 255 || largest_channel(-texel) >= 0) return true;
            errors[i] = glm::dot(texel - glm::vec3(old_.at(x, y)), luma_weights);
        }
        errors = cosine_transform(errors);
        // One level throughout the block makes a coefficient of 8.
        for (std::size_t i = 0; i < errors.size(); ++i)
            if (!leniency_.allows(std::abs(errors[i]), {0, codec_->luma_steps[i] + 8, 8})) return false;
        return true;
    }

    // Each block may have the noise of its quantizer, but no more than the detail around it could cause. Noise averages
    // out over the tile, which finds a faint change of a wide area.
    void check_lossy_tile(glm::ivec2 corner, int side) {
        const int block = old_codec_ ? std::max(codec_->block, old_codec_->block) : codec_->block;
        const glm::dvec2 noise = codec_->noise, bias = codec_->bias;
        const double color_noise = std::hypot(noise.x, largest_chroma_gain * noise.y);
        const double color_bias = bias.x + largest_chroma_gain * bias.y;
        const std::int64_t count_before = count_;
        glm::vec4 tile_sum(0), tile_squares(0);
        for_each_texel(corner / block, glm::ivec2(side / block), (size_ + block - 1) / block, [&](int column, int row) {
            const glm::ivec2 start = block * glm::ivec2(column, row);
            glm::vec4 sum, squares;
            const auto measure = [&](bool with_deblocking) {
                sum = squares = glm::vec4(0);
                for_each_texel(start, {block, block}, size_, [&](int x, int y) {
                    const glm::vec4 error = lossy_error(x, y, with_deblocking);
                    sum += error;
                    squares += error * error;
                });
                return glm::sqrt(squares / float(block * block));
            };
            if (glm::vec4 error = measure(false); !allows(error, bias.x, color_bias)) {
                if (codec_->deblocking > 0) error = measure(true);
                constexpr int macroblock = 16;
                const LevelRange nearby = old_range(start / macroblock * macroblock - 4, glm::ivec2(macroblock + 8));
                // Encoders give hidden texels any colour, which then bleeds into their neighbours.
                const bool borders_hidden =
                    alpha_hides_color_ && old_range(start - 8, glm::ivec2(block + 16)).low.a == 0;
                if (borders_hidden) {
                    error *= glm::vec4(0, 0, 0, 1);
                    sum = squares = glm::vec4(0);
                }
                const double detail = largest_channel(nearby.high - nearby.low) / 2;
                const double luma =
                    borders_hidden ? noise.x + codec_->deblocking * 27 / 64 : std::min(noise.x, bias.x + detail);
                if (!allows(error, luma, std::min(color_noise, color_bias + detail)) || !has_allowed_frequencies(start))
                    record(start, block);
            }
            tile_sum += sum;
            tile_squares += squares;
        });
        const glm::ivec2 extent = glm::min(size_ - corner, side);
        const auto tile_count = float(extent.x * extent.y);
        // Where noise is clipped at black or white, its mean is 0.68 of its deviation.
        const glm::vec4 mean = tile_sum / tile_count;
        const glm::vec4 deviation = glm::sqrt(glm::max(tile_squares / tile_count - mean * mean, 0.0F));
        const LevelRange levels = old_range(corner, extent);
        const glm::bvec3 may_clip =
            glm::lessThan(glm::vec3(glm::min(levels.low, 255.0F - levels.high)), 3.0F * glm::vec3(deviation));
        const glm::vec4 clipped = 0.68F * deviation * glm::vec4(glm::bvec4(may_clip, glm::any(may_clip)));
        if (count_ == count_before && !allows(glm::max(glm::abs(mean) - clipped, 0.0F), bias.x, color_bias))
            record(corner, side);
    }

    void record(glm::ivec2 corner, int side) {
        for_each_texel(corner, {side, side}, size_, [&](int x, int y) {
            ++count_;
            const glm::vec4 error = glm::abs(new_.at(x, y) - old_.at(x, y)) * channels_;
            const float largest = std::max(largest_channel(error), error.a);
            if (largest <= worst_) return;
            worst_ = largest;
            worst_at_ = {x, y};
        });
    }

    Leniency& leniency_;
    MapTexels old_, new_;
    glm::vec4 channels_;
    bool alpha_hides_color_;
    glm::ivec2 size_{};
    std::optional<MapTexels> smaller_old_;  // As it was, if the image has been enlarged.
    double depth_error_ = 0, alpha_error_ = 0;
    std::optional<CodecError> old_codec_, codec_;
    std::optional<Raster<std::uint8_t>> stored_luma_;
    ImageF chroma_;  // The old colours less their luma, as the new codec subsamples them.
    ImageF deblocked_chroma_;
    std::int64_t count_ = 0;
    float worst_ = 0;
    glm::ivec2 worst_at_{0};
};

}  // namespace

std::string map_change(const MapUse& before, const MapUse& after, const std::vector<MapUse>& packed,
                       Leniency& leniency) {
    if (before.image == nullptr || after.image == nullptr) {
        leniency.leave_to_pictures();
        if (MapComparison(before, after, packed, leniency).run().empty()) return {};
        return before.image == nullptr ? "is added" : "is lost";
    }
    const FileData &old_file = before.image->from_model, &new_file = after.image->from_model;
    const glm::ivec2 old_size = decode_image_size(old_file.bytes, old_file.name);
    const glm::ivec2 new_size = decode_image_size(new_file.bytes, new_file.name);
    if (glm::any(glm::lessThan(new_size, old_size)))
        return fmt::format("is smaller: size {}x{}, was {}x{}", new_size.x, new_size.y, old_size.x, old_size.y);
    if (new_size != old_size) leniency.leave_to_pictures();
    return MapComparison(before, after, packed, leniency).run();
}

}  // namespace tintype
