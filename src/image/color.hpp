#pragma once

#include "base/srgb.hpp"

#include <glm/gtc/type_precision.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace tintype {

// The sRGB curve as look-up tables, for converting whole images quickly.
class SrgbTables {
public:
    static const SrgbTables& get();

    float decode(std::uint8_t srgb) const { return linear_[srgb]; }

    // The exactly rounded 8-bit sRGB value. Clamps; NaN gives 0.
    std::uint8_t encode(float linear) const {
        const float clamped = std::min(std::max(min_linear, linear), 1.0F);
        const std::uint8_t lower = level_by_bucket_[bucket(clamped)];
        return static_cast<std::uint8_t>(lower + (clamped >= level_thresholds_[lower] ? 1 : 0));
    }

    // Linear to sRGB and back, unquantised and accurate to 1e-5. Both clamp to 0..1.
    float to_display(float linear) const {
        return look_up(srgb_by_sqrt_linear_, std::sqrt(std::min(std::max(0.0F, linear), 1.0F)));
    }
    float from_display(float value) const { return look_up(linear_by_srgb_, std::min(std::max(0.0F, value), 1.0F)); }

private:
    SrgbTables();

    using Curve = std::array<float, 1026>;
    static float look_up(const Curve& curve, float value) {
        const int index = int(value * 1024);
        return curve[index] + (curve[index + 1] - curve[index]) * (value * 1024 - float(index));
    }

    // A bucket is a float's exponent and 8 leading mantissa bits. Each spans at most two levels.
    static constexpr float min_linear = 0x1p-13F;
    static constexpr int bucket_shift = 15;
    static constexpr std::uint32_t bucket(float value) {
        return (std::bit_cast<std::uint32_t>(value) - std::bit_cast<std::uint32_t>(min_linear)) >> bucket_shift;
    }

    std::array<float, 256> linear_{};
    Curve srgb_by_sqrt_linear_{};
    Curve linear_by_srgb_{};
    std::array<float, 256> level_thresholds_{};
    std::array<std::uint8_t, 13 * 256 + 1> level_by_bucket_{};
};

// Quantises 0..1 to 8 bits, without a transfer curve. Clamps; NaN gives 0.
inline std::uint8_t to_unorm8(float value) {
    return static_cast<std::uint8_t>(std::min(std::max(0.0F, value), 1.0F) * 255.0F + 0.5F);  // NOLINT: not negative.
}

inline glm::vec4 premultiplied(glm::vec4 color) {
    return {glm::vec3(color) * color.a, color.a};
}

inline glm::vec4 unpremultiplied(glm::vec4 color) {
    return color.a > 0 ? glm::vec4(glm::vec3(color) / color.a, color.a) : glm::vec4(0);
}

}  // namespace tintype
