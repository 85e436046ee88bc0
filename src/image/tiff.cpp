#include "image/tiff.hpp"

#include "base/diagnostics.hpp"
#include "base/limits.hpp"
#include "image/decode.hpp"
#include "image/orientation.hpp"

#include <fmt/core.h>
#include <half.h>
#include <tiffio.h>

#include <vector>

namespace tintype {
namespace {

class TiffFile {
public:
    TiffFile(std::string_view bytes, std::string name) : bytes_(bytes), name_(std::move(name)) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        const auto stay_silent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), stay_silent, nullptr);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), stay_silent, nullptr);
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::asset_bytes);
        tiff_.reset(TIFFClientOpenExt(
            "", "rm", this, read, read, seek, [](thandle_t) { return 0; }, length, nullptr, nullptr, options.get()));
        if (!tiff_) fail();
    }

    glm::i64vec2 stored_size() const {
        return {field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), field<std::uint32_t>(TIFFTAG_IMAGELENGTH)};
    }
    int orientation() const { return field<std::uint16_t>(TIFFTAG_ORIENTATION); }

    bool is_reduced() const { return (field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0; }

    // Returns false after the last.
    bool turn_page() {
        if (TIFFLastDirectory(tiff_.get()) != 0) return false;
        if (TIFFReadDirectory(tiff_.get()) == 0) fail();
        return true;
    }

    std::string icc_profile() const {
        std::uint32_t size = 0;
        const char* data = nullptr;
        return TIFFGetField(tiff_.get(), TIFFTAG_ICCPROFILE, &size, &data) != 0 ? std::string(data, size) : "";
    }

    // libtiff's own conversion takes every layout, but gives only 8 bits with premultiplied alpha.
    AnyImage decode() const {
        const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
                  format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        const int model = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
        if (model != PHOTOMETRIC_RGB && model != PHOTOMETRIC_MINISBLACK) return read_converted();
        const int colors = model == PHOTOMETRIC_RGB ? 3 : 1;
        const auto unchanged = [](auto value) { return value; };
        if (format == SAMPLEFORMAT_IEEEFP && bits == 32) return read_samples<float, float>(colors, 1, unchanged);
        if (format == SAMPLEFORMAT_IEEEFP && bits == 16)
            return read_samples<std::uint16_t, float>(colors, 1, imath_half_to_float);
        if (format == SAMPLEFORMAT_UINT && bits == 16)
            return read_samples<std::uint16_t, std::uint16_t>(colors, 65535, unchanged);
        if (format == SAMPLEFORMAT_UINT && bits == 8)
            return read_samples<std::uint8_t, std::uint8_t>(colors, 255, unchanged);
        return read_converted();
    }

private:
    static tmsize_t read(thandle_t handle, void* into, tmsize_t size) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        const std::size_t count =
            self.bytes_.copy(static_cast<char*>(into), size, std::min(self.position_, self.bytes_.size()));
        self.position_ += count;
        return tmsize_t(count);
    }
    static toff_t seek(thandle_t handle, toff_t offset, int origin) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        return self.position_ = offset + (origin == SEEK_CUR   ? self.position_
                                          : origin == SEEK_END ? self.bytes_.size()
                                                               : 0);
    }
    static toff_t length(thandle_t handle) { return static_cast<TiffFile*>(handle)->bytes_.size(); }

    [[noreturn]] void fail() const {
        throw bad_file(name_, "the image is damaged, or is a kind of TIFF that cannot be read");
    }

    template <class Value>
    Value field(std::uint32_t tag) const {
        Value value = 0;
        TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
        return value;
    }

    int extra_sample() const {
        std::uint16_t count = 0;
        const std::uint16_t* kinds = nullptr;
        TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        return count > 0 ? kinds[0] : EXTRASAMPLE_UNASSALPHA;
    }

    // A strip is a tile as wide as the image.
    glm::i64vec2 block_size() const {
        const glm::i64vec2 size = stored_size();
        const glm::i64vec2 block =
            TIFFIsTiled(tiff_.get()) != 0
                ? glm::i64vec2(field<std::uint32_t>(TIFFTAG_TILEWIDTH), field<std::uint32_t>(TIFFTAG_TILELENGTH))
                : glm::min(size, {size.x, field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP)});
        if (block.x <= 0 || block.y <= 0 || block.x > 2 * size.x + 2048 || block.y > 2 * size.y + 2048) fail();
        return block;
    }

    template <class Stored>
    void read_block(glm::i64vec2 corner, int plane, std::vector<Stored>& block, std::size_t needed) const {
        TIFF* tiff = tiff_.get();
        const auto x = std::uint32_t(corner.x), y = std::uint32_t(corner.y);
        const auto size = tmsize_t(block.size() * sizeof(Stored));
        const tmsize_t count =
            TIFFIsTiled(tiff) != 0
                ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, std::uint16_t(plane)), block.data(), size)
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, std::uint16_t(plane)), block.data(), size);
        if (count < tmsize_t(needed * sizeof(Stored))) fail();
    }

    template <class Stored, class Channel>
    Raster<glm::vec<4, Channel>> read_samples(int colors, Channel opaque, const auto& convert) const {
        const int samples = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        if (samples < colors || samples > 16) fail();
        const int used = colors + int(samples > colors && extra_sample() != EXTRASAMPLE_UNSPECIFIED);
        const bool is_planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const int stride = is_planar ? 1 : samples;
        const glm::i64vec2 size = stored_size(), step = block_size();
        Raster<glm::vec<4, Channel>> image(int(size.x), int(size.y), glm::vec<4, Channel>(opaque));
        std::vector<Stored> block(step.x * step.y * stride);
        const auto copy_block = [&](glm::i64vec2 corner, int plane) {
            const glm::ivec2 extent = glm::min(step, size - corner);
            read_block(corner, plane, block, extent.y * step.x * stride);
            for (int k = plane; k < (is_planar ? plane + 1 : used); ++k)
                for (int y = 0; y < extent.y; ++y)
                    for (int x = 0; x < extent.x; ++x)
                        image.at(int(corner.x) + x, int(corner.y) + y)[k < colors ? k : 3] =
                            convert(block[(y * step.x + x) * stride + k - plane]);
        };
        for (int plane = 0; plane < (is_planar ? used : 1); ++plane)
            for (glm::i64vec2 corner(0); corner.y < size.y; corner.y += step.y)
                for (corner.x = 0; corner.x < size.x; corner.x += step.x) copy_block(corner, plane);
        if (colors == 1)
            for (auto& pixel : image.pixels()) pixel.g = pixel.b = pixel.r;
        if (used > colors && extra_sample() == EXTRASAMPLE_ASSOCALPHA) divide_by_alpha(image, opaque);
        return image;
    }

    template <class Channel>
    static void divide_by_alpha(Raster<glm::vec<4, Channel>>& image, Channel opaque) {
        for (auto& pixel : image.pixels()) {
            for (int k = 0; k < 3 && pixel.a > 0; ++k) {
                const float value = float(pixel[k]) * float(opaque) / float(pixel.a);
                pixel[k] = Channel(std::is_integral_v<Channel> ? std::min(value + 0.5F, float(opaque)) : value);
            }
        }
    }

    Image8 read_converted() const {
        block_size();
        const glm::uvec2 size = stored_size();
        Image8 image(int(size.x), int(size.y));
        if (TIFFReadRGBAImageOriented(tiff_.get(), size.x, size.y, reinterpret_cast<std::uint32_t*>(image.data()),
                                      orientation(), 1) == 0)
            fail();
        divide_by_alpha<std::uint8_t>(image, 255);
        return image;
    }

    std::string_view bytes_;
    std::size_t position_ = 0;
    std::string name_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

class TiffPages final : public SubimageReader {
public:
    TiffPages(std::string_view bytes, std::string name) : name_(std::move(name)), file_(bytes, name_) {}

    std::optional<Subimage> next() override {
        if (pages_ > 0 && !file_.turn_page()) return std::nullopt;
        level_ = pages_ > 0 && file_.is_reduced() ? level_ + 1 : 0;
        if (level_ == 0) ++pages_;
        checked_image_size(file_.stored_size(), name_);
        return Subimage{.image = apply_orientation(file_.decode(), file_.orientation()),
                        .index = pages_ - 1,
                        .level = level_,
                        .name = fmt::format("page {}", pages_),
                        .space = {file_.icc_profile()}};
    }

private:
    std::string name_;
    TiffFile file_;
    int pages_ = 0;
    int level_ = 0;
};

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv) || bytes.starts_with("II+\0"sv) ||
           bytes.starts_with("MM\0+"sv);
}

glm::i64vec2 tiff_size(std::string_view bytes, const std::string& name) {
    const TiffFile file(bytes, name);
    const glm::i64vec2 size = file.stored_size();
    return file.orientation() >= 5 ? glm::i64vec2(size.y, size.x) : size;
}

std::unique_ptr<SubimageReader> read_tiff_pages(std::string_view bytes, const std::string& name) {
    return std::make_unique<TiffPages>(bytes, name);
}

std::string tiff_icc_profile(std::string_view bytes) {
    return TiffFile(bytes, "").icc_profile();
}

}  // namespace tintype
