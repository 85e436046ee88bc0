#include "image/jpeg.hpp"

#include "base/diagnostics.hpp"
#include "image/convert.hpp"

#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace tintype {
namespace {

constexpr std::size_t comment_offset = 20;  // After the start marker and the JFIF header.
constexpr std::string_view comment_marker = "\xff\xfe";

}  // namespace

std::string encode_jpeg(const Image8& image, std::string_view note) {
    constexpr int quality = 92;  // Above 90, stb keeps colour at full resolution.
    std::vector<glm::u8vec3> opaque;
    opaque.reserve(image.count());
    for (const glm::u8vec4 pixel : image.pixels()) opaque.push_back(over_white(pixel));
    std::string bytes;
    const auto append = [](void* into, void* data, int size) {
        static_cast<std::string*>(into)->append(static_cast<const char*>(data), size);
    };
    stbi_write_jpg_to_func(append, &bytes, image.width(), image.height(), 3, opaque.data(), quality);
    const std::size_t length = note.size() + 2;
    return bytes.insert(comment_offset,
                        std::string(comment_marker) + char(length >> 8) + char(length) + std::string(note));
}

std::optional<std::string> jpeg_note(std::string_view bytes) {
    if (bytes.size() < comment_offset + 4 || !bytes.ends_with("\xff\xd9")) return std::nullopt;
    bytes.remove_prefix(comment_offset);
    if (!bytes.starts_with(comment_marker)) return std::nullopt;
    return std::string(bytes.substr(4, std::uint8_t(bytes[2]) * 256 + std::uint8_t(bytes[3]) - 2));
}

}  // namespace tintype
