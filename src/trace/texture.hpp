#pragma once

#include "base/sampler.hpp"
#include "image/raster.hpp"

#include <glm/mat3x2.hpp>

#include <memory>

namespace tintype::trace {

// One mip level of an OpenGL texture in main memory, bottom row first.
struct TextureImage {
    std::variant<Image8, ImageF> texels;
    bool is_srgb = false;
    bool is_premultiplied = false;
};

// A material's map, as rays read it.
struct Map {
    std::shared_ptr<const TextureImage> image{};  // Without one, it is white.
    Sampler sampler{};
    glm::mat3x2 transform{1};  // From the mesh's texture coordinates to the image's.
    int uv_set = 0;

    explicit operator bool() const { return image != nullptr; }
    glm::vec4 at(glm::vec2 uv, bool is_filtered = true) const;  // Otherwise, the nearest texel.
    glm::vec2 texel_size() const;                               // In the mesh's coordinates.
};

}  // namespace tintype::trace
