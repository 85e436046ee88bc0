#pragma once

#include "gl/device.hpp"
#include "glsl/scan.hpp"

// Mesa's CPU driver, up to at least 22.3, gives a shader 65535 loop iterations in all, and then silently runs every
// loop once. To detect that, a shader with loops gets one more loop at its end, of three iterations. If that stops
// early, the shader sets RenderContext::loop_flag().
namespace tintype {

inline bool needs_loop_check(std::string_view text, const gl::Device& device) {
    return device.context().info().is_cpu && (glsl::has_word(text, "for") || glsl::has_word(text, "while"));
}

// It is valid in every version of GLSL that has storage blocks, or their extension.
constexpr std::string_view loop_check_function = R"(uniform int tintype_three;
buffer TintypeLoops { int tintype_loop_flag; };
bool tintype_loops_cut() {
    int tintype_sum = 0;
    for (int tintype_i = 0; tintype_i < tintype_three; ++tintype_i) tintype_sum += tintype_i;
    if (tintype_sum != 3) tintype_loop_flag = 1;
    return tintype_sum != 3;
})";

}  // namespace tintype
