#pragma once

#include <glm/vec4.hpp>

namespace tintype {

enum class Wrap { repeat, clamp, mirror, border };
enum class Mips { none, nearest, linear };

// Texture filtering and wrap modes.
struct Sampler {
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool magnify_linear = true;
    bool minify_linear = true;
    Mips mips = Mips::linear;
    bool anisotropic = false;
    glm::vec4 border{0, 0, 0, 1};

    bool operator==(const Sampler&) const = default;
};

constexpr Sampler nearest_clamp{Wrap::clamp, Wrap::clamp, false, false, Mips::none};
constexpr Sampler nearest_zero_border{Wrap::border, Wrap::border, false, false, Mips::none, false, {0, 0, 0, 0}};
constexpr Sampler bilinear_clamp{Wrap::clamp, Wrap::clamp, true, true, Mips::none};

}  // namespace tintype
