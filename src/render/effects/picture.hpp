#pragma once

#include "base/parallel.hpp"
#include "base/srgb.hpp"
#include "image/raster.hpp"
#include "scene/shader_inputs.hpp"

namespace tintype {

// Added to a display value, so that halves round up, as they do in a window.
constexpr float half_rounds_up = 3e-5F;

// Exactly what a user's shader wrote.
struct ShaderValues {
    ImageF values;
    ColorSpace color_space;
};

// The image, or one tile of it, as it goes through the effects. It is linear and premultiplied.
struct Picture {
    ImageF pixels{};
    Rect region{};  // Where it lies in the whole image.
    glm::ivec2 whole_size{1};
    Encoding encoding = Encoding::srgb;
    std::shared_ptr<const ShaderValues> written{};  // Only while the last change was made by a user's shader.
    bool has_background = false;  // Users' passes start from it. The built-in frame gets it between the effects.

    Picture clone() const { return {pixels.clone(), region, whole_size, encoding, written, has_background}; }

    // Calls change(pixel, its position in the whole image) for each pixel, on several threads.
    void for_each_pixel(const auto& change) {
        parallel_for(pixels.height(), 64, [&](int begin, int end) {
            for (int y = begin; y < end; ++y) {
                glm::vec4* row = pixels.row(y);
                for (int x = 0; x < pixels.width(); ++x) change(row[x], glm::ivec2(region.x + x, region.y + y));
            }
        });
    }
};

}  // namespace tintype
