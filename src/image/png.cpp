#include "image/png.hpp"

#include "image/mark.hpp"
#include "image/png_chunks.hpp"

#include <libdeflate.h>

namespace {

// Level 1 is ten times as fast as stb's own compressor, and its files are smaller.
unsigned char* deflate_for_stb(const unsigned char* data, int size, int* deflated_size, int /*quality*/) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const std::size_t capacity = libdeflate_zlib_compress_bound(compressor.get(), size);
    auto* deflated = static_cast<unsigned char*>(std::malloc(capacity));
    if (deflated != nullptr)
        *deflated_size = int(libdeflate_zlib_compress(compressor.get(), data, size, deflated, capacity));
    return deflated;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_for_stb
#define STBIW_CRC32(buffer, size) libdeflate_crc32(0, buffer, size)
#include <stb_image_write.h>

namespace tintype {
namespace {

// An iTXt chunk's keyword, then: not compressed, no language, no translated keyword.
constexpr std::string_view note_header{"tintype\0\0\0\0\0", 12};

}  // namespace

std::string encode_png(const Image8& image, std::string_view note) {
    constexpr int up_filter = 2;  // Trying all five filters on each row costs more than it saves.
    stbi_write_force_png_filter = up_filter;
    int size = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> file(
        stbi_write_png_to_mem(&image.data()->r, 0, image.width(), image.height(), 4, &size), std::free);
    if (!file) throw std::bad_alloc();

    const std::string_view encoded(reinterpret_cast<const char*>(file.get()), size);
    if (note.empty()) return std::string(encoded);
    const std::string text = std::string(note_header).append(note), chunk = png_chunk("iTXt", text);
    std::string bytes = sealed(std::string(encoded).insert(png_header_bytes, chunk));
    // The mark has changed, and the chunk's CRC must follow.
    bytes.replace(png_header_bytes, chunk.size(), png_chunk("iTXt", bytes.substr(png_header_bytes + 8, text.size())));
    return bytes;
}

std::optional<std::string> png_note(std::string_view bytes) {
    const PngChunks parsed = split_png(bytes);
    if (parsed.damage.empty())
        for (const PngChunk& chunk : parsed.chunks)
            if (chunk.type == "iTXt" && chunk.data.starts_with(note_header))
                return std::string(chunk.data.substr(note_header.size()));
    return std::nullopt;
}

}  // namespace tintype
