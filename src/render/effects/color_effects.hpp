#pragma once

#include "image/color.hpp"
#include "render/effects/cube_lut.hpp"
#include "render/effects/picture.hpp"
#include "scene/effect.hpp"

// Effects that read only one pixel. They run on the CPU, because compiling a program would take longer than they do.
namespace tintype {

// Display values are clamped, and encoded as in the PNG.
class Display {
public:
    explicit Display(Encoding encoding) : is_srgb_(encoding == Encoding::srgb) {}

    glm::vec3 encode(glm::vec3 c) const {
        return is_srgb_ ? glm::vec3(srgb_.to_display(c.r), srgb_.to_display(c.g), srgb_.to_display(c.b))
                        : glm::clamp(c, 0.0F, 1.0F);
    }
    glm::vec3 decode(glm::vec3 c) const {
        return is_srgb_ ? glm::vec3(srgb_.from_display(c.r), srgb_.from_display(c.g), srgb_.from_display(c.b))
                        : glm::clamp(c, 0.0F, 1.0F);
    }

private:
    const SrgbTables& srgb_ = SrgbTables::get();
    bool is_srgb_;
};

void apply_effect(const Tonemap& tonemap, Picture& picture);
void apply_effect(const Grayscale& grayscale, Picture& picture);
void apply_effect(const Sepia& sepia, Picture& picture);
void apply_effect(const ColorShift& shift, Picture& picture);
void apply_effect(const CubeLut& table, Picture& picture);
void apply_effect(const Vignette& vignette, Picture& picture);

// What a user's shader reads of the picture: straight alpha, and display values unless it asks for linear ones. If a
// shader of the same colour space wrote the picture, they are the values that it wrote.
ImageF shader_values(const Picture& picture, ColorSpace color_space);

// Replaces the picture with what a user's shader wrote. Without `shows_alpha` the picture is opaque, but the next
// shader still gets the alpha.
void take_shader_values(Picture& picture, ImageF values, ColorSpace color_space, bool shows_alpha);

}  // namespace tintype
