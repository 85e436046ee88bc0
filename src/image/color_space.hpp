#pragma once

#include "image/primaries.hpp"
#include "image/raster.hpp"

#include <string>

namespace tintype {

// What a file says about its values. The default is sRGB, which is linear for floats.
struct ImageColorSpace {
    std::string icc_profile{};
    std::optional<double> gamma{};  // The power that makes the values linear.
    Primaries primaries{};
    glm::dvec3 exposure{1};  // What floats have been multiplied by.
    int transfer = 0;        // The number of a curve in ITU-T H.273, or 0. See cicp.hpp.
    bool is_narrow_range = false;

    bool operator==(const ImageColorSpace&) const = default;
};

// `bytes` is a file that has been decoded without error. A statement that is damaged is left out.
ImageColorSpace stated_color_space(std::string_view bytes);

// Converts the file's decoded image to the default colour space.
void apply_color_space(AnyImage& image, const ImageColorSpace& space);

}  // namespace tintype
