#pragma once

#include "gl/device.hpp"
#include "glsl/scan.hpp"

// GLSL that is added to users' shaders, and sets RenderContext::safeguard_flags(). It is valid in every version that
// has storage blocks, or their extension.
namespace tintype {

constexpr const char* safeguard_block = "TintypeFlags";
constexpr std::string_view safeguard_declaration =
    "buffer TintypeFlags { int tintype_loop_flag, tintype_position_flag; };\n";

// Mesa's CPU driver, up to at least 22.3, gives a shader 65535 loop iterations in all, and then silently runs every
// loop once. To detect that, a shader with loops gets one more loop at its end, of three iterations.
inline bool needs_loop_check(std::string_view text, const gl::Device& device) {
    return device.context().info().is_cpu && (glsl::has_word(text, "for") || glsl::has_word(text, "while"));
}

constexpr std::string_view loop_check_function = R"(uniform int tintype_three;
bool tintype_loops_cut() {
    int tintype_sum = 0;
    for (int tintype_i = 0; tintype_i < tintype_three; ++tintype_i) tintype_sum += tintype_i;
    if (tintype_sum != 3) tintype_loop_flag = 1;
    return tintype_sum != 3;
}
)";

// A triangle with a NaN for a corner is dropped in silence. A compiler may assume that there are none, so this looks at
// the bits.
constexpr std::string_view position_check_function = R"(void tintype_check_position(vec4 tintype_p) {
    ivec4 tintype_bits = floatBitsToInt(tintype_p), tintype_negative = ivec4(lessThan(tintype_bits, ivec4(0)));
    if (any(greaterThanEqual(tintype_bits, 0x7F800000 * (1 - tintype_negative) - 0x800000 * tintype_negative)))
        tintype_position_flag = 1;
}
)";

}  // namespace tintype
