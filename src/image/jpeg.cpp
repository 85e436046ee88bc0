#include "image/jpeg.hpp"

#include "base/vectors.hpp"
#include "image/convert.hpp"
#include "image/mark.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace tintype {

std::string encode_jpeg(const Image8& image, std::string_view note) {
    constexpr int quality = 92;  // Above 90, stb keeps colour at full resolution.
    const auto opaque = vector_of(image.pixels(), [](glm::u8vec4 pixel) { return over_white(pixel); });
    std::string bytes;
    const auto append = [](void* into, void* data, int size) {
        static_cast<std::string*>(into)->append(static_cast<const char*>(data), size);
    };
    stbi_write_jpg_to_func(append, &bytes, image.width(), image.height(), 3, opaque.data(), quality);
    constexpr std::size_t end_of_header = 20;  // The start marker and the JFIF header.
    const std::size_t length = note.size() + 2;
    bytes.insert(end_of_header, std::string("\xff\xfe") + char(length >> 8) + char(length) + std::string(note));
    return sealed(std::move(bytes));
}

}  // namespace tintype
