#include "image/decode.hpp"

#include "base/limits.hpp"
#include "image/animation_readers.hpp"
#include "image/dds.hpp"
#include "image/exr.hpp"
#include "image/exr_file.hpp"
#include "image/fast_png.hpp"
#include "image/formats.hpp"
#include "image/orientation.hpp"
#include "image/png_chunks.hpp"
#include "image/radiance.hpp"
#include "image/stb_image.hpp"
#include "image/tiff.hpp"
#include "image/unaligned.hpp"
#include "image/webp_chunks.hpp"

#include <fmt/core.h>
#include <webp/decode.h>

#include <cstring>

namespace tintype {
namespace {

const stbi_uc* unsigned_data(std::string_view bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

bool has_unsupported_extension(const std::string& name) {
    return std::ranges::count(unsupported_image_extensions, extension_of(name)) > 0;
}

Failure unknown_image(std::string_view bytes, const std::string& name) {
    if (bytes.empty()) return bad_file(name, "the file is empty");
    if (bytes.starts_with("version https://git-lfs"))
        return bad_file(name, "this is a Git LFS pointer, not the image", "fetch the image with `git lfs pull`");
    if (bytes.starts_with("\xABKTX")) return bad_file(name, "KTX images are not supported", "convert it to PNG");
    if (is_jpeg(bytes) || is_png(bytes) || is_webp(bytes) || is_gif(bytes) || is_radiance(bytes))
        return damaged_image(name, "its header is cut short or of an unsupported kind");
    return bad_file(name,
                    has_unsupported_extension(name) ? extension_of(name) + " images are not supported"
                                                    : "not an image that can be read",
                    "use PNG, JPEG, WebP, BMP, TGA, TIFF, GIF, DDS, Radiance HDR or OpenEXR");
}

// An input stream for stb_image that detects reads past the end. Reading from memory, stb_image would accept a
// truncated BMP, TGA or HDR, or never return. Past the end this gives 0xFF, which ends every run-length loop.
struct CheckedStream {
    std::string_view rest;
    const char* read_ahead_buffer = nullptr;  // A short read into this is no sign of truncation.
    bool overran = false;

    static int read(void* user, char* into, int size) {
        auto& self = *static_cast<CheckedStream*>(user);
        if (self.read_ahead_buffer == nullptr) self.read_ahead_buffer = into;
        const std::size_t count = self.rest.copy(into, size);
        self.rest.remove_prefix(count);
        if (count == std::size_t(size) || (count > 0 && into == self.read_ahead_buffer)) return int(count);
        self.overran = true;
        std::memset(into + count, 0xFF, size - count);
        return size;
    }
    static void skip(void* user, int count) {
        std::string_view& rest = static_cast<CheckedStream*>(user)->rest;
        rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
    }
    static int at_end(void* user) { return static_cast<CheckedStream*>(user)->rest.empty() ? 1 : 0; }
};

template <class Image, class Load>
Image load_with_stb(const std::string& name, Load load) {
    int width = 0, height = 0, channels = 0;
    void* pixels = load(&width, &height, &channels, std::is_arithmetic_v<typename Image::Pixel> ? 1 : 4);
    if (pixels == nullptr) {
        const std::string_view reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
        if (reason == "outofmem") throw std::bad_alloc();
        throw damaged_image(name, reason);
    }
    return Image::adopt(static_cast<typename Image::Pixel*>(pixels), width, height);
}

template <class Image>
Image load_from_memory(std::string_view bytes, const std::string& name, auto* loader) {
    return load_with_stb<Image>(name,
                                [&](auto... rest) { return loader(unsigned_data(bytes), int(bytes.size()), rest...); });
}

template <class Image>
Image load_checked(std::string_view bytes, const std::string& name, auto* loader) {
    static constexpr stbi_io_callbacks callbacks{CheckedStream::read, CheckedStream::skip, CheckedStream::at_end};
    CheckedStream stream{bytes};
    Image image = load_with_stb<Image>(name, [&](auto... rest) { return loader(&callbacks, &stream, rest...); });
    if (stream.overran) throw damaged_image(name, "it is cut short");
    return image;
}

// Newer versions of stb_image fill a truncated file with grey. The segments before the first scan are skipped, because
// they may hold a thumbnail with an end marker of its own.
void check_jpeg_end(std::string_view bytes, const std::string& name) {
    std::size_t at = bytes.find("\xff\xd8") + 2;
    while ((at = bytes.find('\xff', at)) < bytes.size() - 3 && bytes[at + 1] != '\xda')
        at += bytes[at + 1] == '\xff' || bytes[at + 1] == '\0'
                  ? 1
                  : 2 + std::uint8_t(bytes[at + 2]) * 256 + std::uint8_t(bytes[at + 3]);
    if (bytes.find("\xff\xd9", at) == std::string_view::npos) throw damaged_image(name, "the file is cut short");
}

Image8 decode_jpeg(std::string_view bytes, const std::string& name) {
    check_jpeg_end(bytes, name);
    return load_from_memory<Image8>(bytes, name, stbi_load_from_memory);
}

AnyImage decode_png(std::string_view bytes, const std::string& name) {
    const PngChunks parsed = split_png(bytes);  // stb_image checks no checksum.
    if (!parsed.damage.empty()) throw damaged_image(name, parsed.damage);
    if (std::optional<Image8> image = decode_png_fast(parsed)) return std::move(*image);
    if (stbi_is_16_bit_from_memory(unsigned_data(bytes), int(bytes.size())) != 0)
        return load_from_memory<Image16>(bytes, name, stbi_load_16_from_memory);
    return load_from_memory<Image8>(bytes, name, stbi_load_from_memory);
}

// stb_image reads only one form of the header.
AnyImage decode_radiance(const RadianceHeader& header, const std::string& name) {
    const std::string plain =
        fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", header.stored_size.y, header.stored_size.x)
            .append(header.data);
    return apply_orientation(load_checked<ImageF>(plain, name, stbi_loadf_from_callbacks), header.orientation);
}

// Programs that do not use a TGA's alpha often leave it at 0.
Image8 decode_with_stb(std::string_view bytes, const std::string& name) {
    auto image = load_checked<Image8>(bytes, name, stbi_load_from_callbacks);
    if (std::ranges::all_of(image.pixels(), [](glm::u8vec4 pixel) { return pixel.a == 0; }))
        for (glm::u8vec4& pixel : image.pixels()) pixel.a = 255;
    return image;
}

Image8 decode_webp(std::string_view bytes, glm::ivec2 size, const std::string& name) {
    Image8 image(size.x, size.y);
    if (WebPDecodeRGBAInto(unsigned_data(bytes), bytes.size(), &image.data()->r, 4 * image.count(), 4 * size.x) ==
        nullptr)
        throw damaged_image(name, "");
    return image;
}

}  // namespace

Failure damaged_image(const std::string& name, std::string_view reason) {
    return bad_file(name, fmt::format("the image is damaged{}{}", reason.empty() ? "" : ": ", reason));
}

glm::ivec2 checked_image_size(glm::i64vec2 size, const std::string& name) {
    if (size.x <= 0 || size.y <= 0) throw damaged_image(name, "it has no pixels");
    if (double(size.x) * double(size.y) > double(limits::image_pixels))
        throw bad_file(
            name, fmt::format("the image is {}x{}, past the limit of {} pixels", size.x, size.y, limits::image_pixels));
    return size;
}

bool is_jpeg(std::string_view bytes) {
    const std::size_t marker = bytes.find_first_not_of('\xFF');  // Any marker may have more 0xFF before it.
    return marker > 0 && marker < bytes.size() && bytes[marker] == '\xD8';
}

Raster<std::uint8_t> decode_jpeg_luma(std::string_view bytes, const std::string& name) {
    return load_from_memory<Raster<std::uint8_t>>(bytes, name, stbi_load_from_memory);
}

glm::ivec2 decode_image_size(std::string_view bytes, const std::string& name) {
    glm::i64vec2 size{};
    int width = 0, height = 0, channels = 0;
    if (is_exr(bytes))
        size = ExrFile(bytes, name).display_size();
    else if (is_tiff(bytes) && !has_unsupported_extension(name))  // A camera's raw file is a TIFF of its thumbnail.
        size = tiff_size(bytes, name);
    else if (is_dds(bytes))
        size = dds_size(bytes, name);
    else if (const auto header = is_radiance(bytes) ? read_radiance_header(bytes) : std::nullopt)
        size = oriented_size(header->stored_size, header->orientation);
    else if (is_png(bytes) && bytes.size() > 24)
        size = {big_endian(bytes.substr(16)), big_endian(bytes.substr(20))};
    else if (is_gif(bytes) && bytes.size() >= 10)
        size = load_unaligned<glm::u16vec2>(&bytes[6]);
    else if (is_webp(bytes) ? WebPGetInfo(unsigned_data(bytes), bytes.size(), &width, &height) != 0
                            : !is_radiance(bytes) && stbi_info_from_memory(unsigned_data(bytes), int(bytes.size()),
                                                                           &width, &height, &channels) != 0)
        size = {width, std::abs(std::int64_t{height})};  // A BMP stored top row first has a negative height.
    else
        throw unknown_image(bytes, name);
    return checked_image_size(size, name);
}

void check_is_whole(std::string_view bytes, const std::string& name) {
    if (is_jpeg(bytes)) check_jpeg_end(bytes, name);
    if (!is_png(bytes)) return;
    if (const PngChunks parsed = split_png(bytes); !parsed.damage.empty()) throw damaged_image(name, parsed.damage);
}

AnyImage decode_image(std::string_view bytes, const std::string& name) {
    const glm::ivec2 size = decode_image_size(bytes, name);
    if (is_png(bytes)) return decode_png(bytes, name);
    if (is_jpeg(bytes)) return decode_jpeg(bytes, name);
    if (is_gif(bytes)) return read_gif_frames(bytes, size, name)->next().value().image;
    if (is_animated_webp(bytes)) return read_webp_frames(bytes, name)->next().value().image;
    if (is_webp(bytes)) return decode_webp(bytes, size, name);
    if (is_exr(bytes)) return decode_exr(bytes, name);
    if (is_tiff(bytes)) return read_tiff_pages(bytes, name)->next().value().image;
    if (is_dds(bytes)) return decode_dds(bytes, name);
    if (is_radiance(bytes)) return decode_radiance(read_radiance_header(bytes).value(), name);
    return decode_with_stb(bytes, name);
}

AnyImage decode_stored_image(std::string_view bytes, const std::string& name) {
    return is_exr(bytes) ? decode_premultiplied_exr(bytes, name) : decode_image(bytes, name);
}

AnyImage read_image(const Path& path) {
    return decode_image(read_file(path, limits::asset_bytes), path);
}

}  // namespace tintype
