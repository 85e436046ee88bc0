#include "image/dds.hpp"

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "image/bc7.hpp"
#include "image/decode.hpp"
#include "image/unaligned.hpp"

#include <fmt/core.h>
#include <half.h>
#include <squish.h>

#include <bit>
#include <cstring>
#include <map>

namespace tintype {
namespace {

enum class DdsFormat { masked, halves, floats, bc1, bc2, bc3, bc4, bc5, bc7 };

Failure cut_short(const std::string& name) {
    return damaged_image(name, "it is cut short");
}

// The offsets are those of DDS_HEADER and DDS_HEADER_DXT10 in Microsoft's reference, counted from the file's start.
class DdsFile {
public:
    DdsFile(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) { read_format(); }

    glm::i64vec2 size() const { return dds_size(bytes_, name_); }
    std::size_t data_bytes() const { return bytes_.size() - std::min(data_offset_, bytes_.size()); }

    std::size_t surface_bytes(glm::ivec2 extent) const {
        using enum DdsFormat;
        if (format_ >= bc1) return std::size_t((extent.x + 3) / 4) * ((extent.y + 3) / 4) * block_bytes();
        return std::size_t(extent.x) * extent.y * (format_ == masked ? pixel_bytes_ : format_ == halves ? 8 : 16);
    }

    int levels() const {
        const auto longest = std::max({word(12), word(16), depth()});
        return int(std::clamp<std::uint32_t>(word(28), 1, std::bit_width(longest)));
    }

    std::uint32_t depth() const {
        constexpr std::uint32_t is_volume = 0x200000, texture_3d = 4;
        return (has_dx10_header() ? word(132) == texture_3d : (word(112) & is_volume) != 0) ? std::max(word(24), 1U)
                                                                                            : 1;
    }

    std::uint32_t layers() const { return has_dx10_header() && depth() == 1 ? std::max(word(140), 1U) : 1; }

    // The names of those that are stored, or none if it is not a cube map.
    std::vector<std::string> faces() const {
        constexpr std::uint32_t is_cube = 0x200, first_face = 0x400, is_dx10_cube = 0x4;
        constexpr std::array names{"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
        const bool has_all = has_dx10_header() && (word(136) & is_dx10_cube) != 0;
        std::vector<std::string> stored;
        for (std::size_t i = 0; i < names.size() && depth() == 1; ++i)
            if (has_all || ((word(112) & is_cube) != 0 && (word(112) & first_face << i) != 0))
                stored.emplace_back(names.at(i));
        return stored;
    }

    // `offset` is from the start of the first surface.
    AnyImage decode(glm::ivec2 extent, std::size_t offset) const {
        const char* values = at(data_offset_ + offset, surface_bytes(extent));
        if (format_ >= DdsFormat::bc1) return decode_blocks(extent, values);
        if (format_ == DdsFormat::masked) return decode_masked(extent, values);
        const std::size_t count = std::size_t(extent.x) * extent.y;
        const std::size_t width = format_ == DdsFormat::halves ? 2 : 4;
        ImageF image(extent.x, extent.y);
        for (std::size_t i = 0; i < 4 * count; ++i) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, values + i * width, width);
            image.data()[i / 4][int(i % 4)] =
                width == 2 ? imath_half_to_float(std::uint16_t(bits)) : std::bit_cast<float>(bits);
        }
        return image;
    }

private:
    const char* at(std::size_t offset, std::size_t size) const {
        if (offset + size > bytes_.size()) throw cut_short(name_);
        return &bytes_[offset];
    }

    bool has_dx10_header() const { return data_offset_ > 128; }
    std::size_t block_bytes() const { return format_ == DdsFormat::bc1 || format_ == DdsFormat::bc4 ? 8 : 16; }

    std::uint32_t word(std::size_t offset) const { return load_unaligned<std::uint32_t>(at(offset, 4)); }

    [[noreturn]] void refuse(const std::string& format) const {
        throw bad_file(name_, "DDS images of " + format + " are not supported",
                       "save it as BC1 to BC5, BC7, or uncompressed RGBA");
    }

    void read_format() {
        using enum DdsFormat;
        constexpr std::uint32_t has_alpha = 0x3, has_code = 0x4, is_grey = 0x20000;
        static const std::map<std::string_view, DdsFormat> codes{
            {"DXT1", bc1},           {"DXT3", bc2}, {"DXT5", bc3}, {"ATI1", bc4},
            {"BC4U", bc4},           {"ATI2", bc5}, {"BC5U", bc5}, {{"q\0\0\0", 4}, halves},
            {{"t\0\0\0", 4}, floats}};
        const std::string_view code(at(84, 4), 4);
        if ((word(80) & has_code) == 0) {
            pixel_bytes_ = word(88) / 8;
            masks_ = {word(92), word(96), word(100), (word(80) & has_alpha) != 0 ? word(104) : 0};
            if ((word(80) & is_grey) != 0) masks_.g = masks_.b = masks_.r;
            if (pixel_bytes_ == 0 || pixel_bytes_ > 4) refuse(fmt::format("{} bits for each pixel", word(88)));
        } else if (code == "DX10") {
            data_offset_ = 148;
            read_dxgi_format(word(128));
        } else if (codes.contains(code)) {
            format_ = codes.at(code);
        } else {
            refuse("the format " + printable(code));
        }
    }

    // Most formats have three numbers: without a type, plain, and sRGB or signed.
    void read_dxgi_format(std::uint32_t number) {
        using enum DdsFormat;
        if (number >= 70 && number <= 83 && number != 81)
            format_ = std::array{bc1, bc2, bc3, bc4, bc5}.at((number - 70) / 3);
        else if (number >= 97 && number <= 99)
            format_ = bc7;
        else if (number == 2 || number == 10)
            format_ = number == 2 ? floats : halves;
        else if (number >= 27 && number <= 29)
            masks_ = {0xFF, 0xFF00, 0xFF0000, 0xFF000000};
        else if (number >= 87 && number <= 93 && number != 89)
            masks_ = {0xFF0000, 0xFF00, 0xFF, number == 88 || number >= 92 ? 0 : 0xFF000000};
        else
            refuse(number >= 94 && number <= 96 ? "the format BC6H" : fmt::format("the DXGI format {}", number));
    }

    Image8 decode_masked(glm::ivec2 extent, const char* pixels) const {
        Image8 image(extent.x, extent.y, {0, 0, 0, 255});
        for (std::size_t i = 0; i < image.count(); ++i) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, pixels + i * pixel_bytes_, pixel_bytes_);
            for (int k = 0; k < 4; ++k)
                if (masks_[k] != 0)
                    image.data()[i][k] =
                        std::uint8_t((std::uint64_t{bits & masks_[k]} * 255 + masks_[k] / 2) / masks_[k]);
        }
        return image;
    }

    using Block = std::array<glm::u8vec4, 16>;

    static Block decompressed(const char* block, int flags) {
        Block texels{};
        squish::Decompress(&texels[0].r, block, flags);
        return texels;
    }

    // A channel of BC4 and BC5 is coded like the alpha of BC3, and is returned in alpha.
    static Block single_channel(const char* block) {
        std::array<char, 16> padded{};
        std::memcpy(padded.data(), block, 8);
        return decompressed(padded.data(), squish::kDxt5);
    }

    Block decode_block(const char* block) const {
        using enum DdsFormat;
        if (format_ == bc7) return decode_bc7_block(block);
        if (format_ <= bc3)
            return decompressed(block, format_ == bc1 ? squish::kDxt1 : format_ == bc2 ? squish::kDxt3 : squish::kDxt5);
        Block texels = single_channel(block);
        for (glm::u8vec4& texel : texels) texel = {texel.a, texel.a, texel.a, 255};
        if (format_ == bc4) return texels;
        // BC5 is for normal maps, which leave the third component to be worked out.
        const Block greens = single_channel(block + 8);
        for (std::size_t i = 0; i < texels.size(); ++i) {
            const glm::vec2 normal = glm::vec2(texels[i].r, greens[i].a) / 127.5F - 1.0F;
            texels[i] = {texels[i].r, greens[i].a,
                         128 + 127.5F * std::sqrt(std::max(1 - normal.x * normal.x - normal.y * normal.y, 0.0F)), 255};
        }
        return texels;
    }

    Image8 decode_blocks(glm::ivec2 extent, const char* block) const {
        Image8 image(extent.x, extent.y);
        for (int y = 0; y < extent.y; y += 4) {
            for (int x = 0; x < extent.x; x += 4, block += block_bytes()) {
                const Block texels = decode_block(block);
                for (int i = 0; i < 16; ++i)
                    if (x + i % 4 < extent.x && y + i / 4 < extent.y) image.at(x + i % 4, y + i / 4) = texels.at(i);
            }
        }
        return image;
    }

    std::string_view bytes_;
    std::string name_;
    DdsFormat format_ = DdsFormat::masked;
    std::size_t data_offset_ = 128;
    std::size_t pixel_bytes_ = 4;
    glm::uvec4 masks_{0};
};

// Each layer and face is stored with all its levels. A volume is stored level by level, each with half as many slices.
class DdsSurfaces final : public SubimageReader {
public:
    DdsSurfaces(std::string_view bytes, const std::string& name) : file_(bytes, name), faces_(file_.faces()) {
        const std::size_t chains = file_.layers() * std::max<std::size_t>(faces_.size(), 1);
        for (int level = 0; level < file_.levels(); ++level) {
            level_offsets_.push_back(chain_bytes_);
            if (slices(level) > file_.data_bytes() / file_.surface_bytes(extent(level))) throw cut_short(name);
            chain_bytes_ += slices(level) * file_.surface_bytes(extent(level));
        }
        if (chains > file_.data_bytes() / chain_bytes_) throw cut_short(name);
        count_ = int(chains * file_.depth());
    }

    std::optional<Subimage> next() override {
        if (index_ == count_) return std::nullopt;
        const bool is_volume = file_.depth() > 1;
        const std::size_t stride = is_volume ? file_.surface_bytes(extent(level_)) : chain_bytes_;
        Subimage surface{.image = file_.decode(extent(level_), level_offsets_[level_] + index_ * stride),
                         .index = index_,
                         .level = level_,
                         .name = surface_name()};
        if (++level_ == file_.levels() || (is_volume && std::size_t(index_) >= slices(level_))) {
            level_ = 0;
            ++index_;
        }
        return surface;
    }

private:
    glm::ivec2 extent(int level) const { return glm::max(glm::ivec2(file_.size()) >> level, 1); }
    std::size_t slices(int level) const { return std::max(file_.depth() >> level, 1U); }

    std::string surface_name() const {
        std::vector<std::string> parts;
        if (file_.depth() > 1) parts.push_back(fmt::format("slice {}", index_));
        if (file_.layers() > 1)
            parts.push_back(fmt::format("layer {}", index_ / std::max<std::size_t>(faces_.size(), 1)));
        if (!faces_.empty()) parts.push_back("face " + faces_[index_ % faces_.size()]);
        return join(parts, ", ");
    }

    DdsFile file_;
    std::vector<std::string> faces_;
    std::vector<std::size_t> level_offsets_;
    std::size_t chain_bytes_ = 0;
    int count_ = 0;
    int index_ = 0;
    int level_ = 0;
};

}  // namespace

bool is_dds(std::string_view bytes) {
    return bytes.starts_with("DDS ");
}

glm::i64vec2 dds_size(std::string_view bytes, const std::string& name) {
    if (bytes.size() < 20) throw cut_short(name);
    return {load_unaligned<std::uint32_t>(&bytes[16]), load_unaligned<std::uint32_t>(&bytes[12])};
}

AnyImage decode_dds(std::string_view bytes, const std::string& name) {
    const DdsFile file(bytes, name);
    return file.decode(file.size(), 0);
}

std::unique_ptr<SubimageReader> read_dds_surfaces(std::string_view bytes, const std::string& name) {
    return std::make_unique<DdsSurfaces>(bytes, name);
}

}  // namespace tintype
