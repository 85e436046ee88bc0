#include "image/volume.hpp"

#include "base/diagnostics.hpp"
#include "base/limits.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>

namespace tintype {

std::vector<ImageF> decode_volume(std::string_view bytes, const std::string& name) {
    struct Header {  // Little-endian.
        std::array<char, 4> magic;
        glm::ivec3 size;
        std::uint8_t channels;
        std::uint8_t layout;
        std::uint16_t format;
    } header{};
    constexpr int unorm8 = 0, float32 = 10;
    std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
    const glm::ivec3 size = header.size;
    if (!bytes.starts_with("BIN") || header.channels < 1 || header.channels > 4 || header.layout != 0 ||
        (header.format != unorm8 && header.format != float32) || std::min({size.x, size.y, size.z}) < 1)
        throw bad_file(name, "not a volume of bytes or floats from Shadertoy");
    const double texels = 1.0 * size.x * size.y * size.z;
    if (std::max({size.x, size.y, size.z}) > limits::texture_layers ||
        texels * sizeof(glm::vec4) > limits::pipeline_bytes)
        throw bad_file(name, fmt::format("the volume is {}x{}x{}, which is past the limit", size.x, size.y, size.z));
    const std::size_t value_bytes = header.format == float32 ? 4 : 1;
    if (double(bytes.size()) < sizeof header + texels * header.channels * double(value_bytes))
        throw bad_file(name, "the volume is cut short");

    const char* next = bytes.data() + sizeof header;
    std::vector<ImageF> slices;
    for (int z = 0; z < size.z; ++z) {
        for (glm::vec4& texel : slices.emplace_back(size.x, size.y, glm::vec4(0, 0, 0, 1)).pixels()) {
            for (int channel = 0; channel < header.channels; ++channel, next += value_bytes) {
                if (header.format == float32)
                    std::memcpy(&texel[channel], next, value_bytes);
                else
                    texel[channel] = float(std::uint8_t(*next)) / 255;
            }
        }
    }
    return slices;
}

}  // namespace tintype
