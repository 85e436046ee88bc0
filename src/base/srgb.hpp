#pragma once

#include <cmath>

namespace tintype {

// The sRGB transfer curve of IEC 61966-2-1, on values from 0 to 1.
inline float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

inline float linear_to_srgb(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

// Whether 8-bit colours in files are sRGB, or go through unconverted as in a classic OpenGL window.
enum class Encoding { srgb, none };

}  // namespace tintype
