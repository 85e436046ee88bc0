#include "gl/apply_state.hpp"

#include <glad/gl.h>

#include <array>

namespace tintype::gl {
namespace {

void set_enabled(GLenum capability, bool on) {
    (on ? glEnable : glDisable)(capability);
}

GLenum gl_compare_func(Compare compare) {
    return GL_NEVER + GLenum(compare);
}

void apply_depth(const Depth& depth) {
    set_enabled(GL_DEPTH_TEST, depth.test || depth.write);
    glDepthFunc(gl_compare_func(depth.test.value_or(Compare::always)));
    glDepthMask(depth.write ? GL_TRUE : GL_FALSE);
    set_enabled(GL_DEPTH_CLAMP, depth.clamp);
    set_enabled(GL_POLYGON_OFFSET_FILL, depth.offset != glm::vec2(0));
    set_enabled(GL_POLYGON_OFFSET_LINE, depth.offset != glm::vec2(0));
    glPolygonOffset(depth.offset.x, depth.offset.y);
}

void apply_stencil(GLenum side, const StencilFace& face) {
    constexpr std::array<GLenum, 8> operations{GL_KEEP,      GL_ZERO, GL_REPLACE,   GL_INCR,
                                               GL_INCR_WRAP, GL_DECR, GL_DECR_WRAP, GL_INVERT};
    glStencilFuncSeparate(side, gl_compare_func(face.test), face.reference, face.read_mask);
    glStencilMaskSeparate(side, face.write_mask);
    glStencilOpSeparate(side, operations.at(std::size_t(face.fail)), operations.at(std::size_t(face.depth_fail)),
                        operations.at(std::size_t(face.pass)));
}

GLenum gl_blend_factor(BlendFactor factor) {
    constexpr auto codes = std::to_array<GLenum>(
        {GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_DST_ALPHA,
         GL_ONE_MINUS_DST_ALPHA, GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_SRC_ALPHA_SATURATE, GL_CONSTANT_COLOR,
         GL_ONE_MINUS_CONSTANT_COLOR, GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA});
    return codes.at(std::size_t(factor));
}

GLenum gl_blend_op(BlendOp op) {
    constexpr std::array<GLenum, 5> codes{GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    return codes.at(std::size_t(op));
}

void apply_blend(const Draw& draw) {
    const auto apply = [](const Blend& blend, const auto& set_factors, const auto& set_ops, auto... output) {
        set_factors(output..., gl_blend_factor(blend.color.source), gl_blend_factor(blend.color.destination),
                    gl_blend_factor(blend.alpha.source), gl_blend_factor(blend.alpha.destination));
        set_ops(output..., gl_blend_op(blend.color.op), gl_blend_op(blend.alpha.op));
    };
    set_enabled(GL_BLEND, draw.blend != Blend::none);
    apply(draw.blend, glBlendFuncSeparate, glBlendEquationSeparate);
    for (GLuint i = 0; i < draw.blend_of_outputs.size(); ++i) {
        (draw.blend_of_outputs[i] != Blend::none ? glEnablei : glDisablei)(GL_BLEND, i);
        apply(draw.blend_of_outputs[i], glBlendFuncSeparatei, glBlendEquationSeparatei, i);
    }
    glBlendColor(draw.blend_color.r, draw.blend_color.g, draw.blend_color.b, draw.blend_color.a);
}

void apply_color_mask(glm::bvec4 mask) {
    const glm::u8vec4 flags(mask);
    glColorMask(flags.r, flags.g, flags.b, flags.a);
}

void apply_rasterization(const Draw& draw) {
    constexpr int most_clip_distances = 8;
    const Rect viewport = draw.viewport.value_or(Rect{0, 0, draw.target.size().x, draw.target.size().y});
    glViewport(viewport.x, viewport.y, viewport.width, viewport.height);
    glClipControl(draw.flips_y ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                  draw.depth.zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, draw.is_target_top_down ? GL_LOWER_LEFT : GL_UPPER_LEFT);
    for (int i = 0; i < most_clip_distances; ++i) set_enabled(GL_CLIP_DISTANCE0 + i, i < draw.clip_distances);
    set_enabled(GL_RASTERIZER_DISCARD, !draw.rasterizes);
    set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, draw.alpha_to_coverage);
    set_enabled(GL_CULL_FACE, draw.cull != Cull::none);
    glCullFace(draw.cull == Cull::front ? GL_FRONT : GL_BACK);
    // OpenGL judges the winding before it flips y.
    glFrontFace(draw.clockwise != draw.flips_y ? GL_CW : GL_CCW);
    glPolygonMode(GL_FRONT_AND_BACK, draw.wireframe_width ? GL_LINE : GL_FILL);
    set_enabled(GL_SCISSOR_TEST, draw.scissor.has_value());
    if (draw.scissor) glScissor(draw.scissor->x, draw.scissor->y, draw.scissor->width, draw.scissor->height);
    const auto width = float(draw.line_width.value_or(draw.geometry != nullptr ? draw.geometry->line_width : 1));
    glLineWidth(draw.wireframe_width.value_or(width));
    glPointSize(width);
    set_enabled(GL_PROGRAM_POINT_SIZE, draw.geometry != nullptr && draw.geometry->program_sets_point_size);
    set_enabled(GL_PRIMITIVE_RESTART_FIXED_INDEX,
                draw.geometry != nullptr && draw.geometry->primitive > Primitive::patches);
}

}  // namespace

void apply_draw_state(const Draw& draw) {
    apply_rasterization(draw);
    apply_depth(draw.depth);
    set_enabled(GL_STENCIL_TEST, draw.stencil.has_value());
    if (draw.stencil) {
        apply_stencil(GL_FRONT, draw.stencil->front);
        apply_stencil(GL_BACK, draw.stencil->back);
    }
    apply_blend(draw);
    apply_color_mask(draw.color_mask);
    set_enabled(GL_VERTEX_PROGRAM_TWO_SIDE, draw.fixed_function != nullptr && draw.fixed_function->two_sided_colors);
    if (draw.fixed_function != nullptr) apply_fixed_function(*draw.fixed_function);
}

void clear_framebuffer(const Target& target, const Clear& clear) {
    apply_color_mask(glm::bvec4(true));
    glDepthMask(GL_TRUE);
    glStencilMask(0xFF);
    for (int i = 0; i < std::ssize(target.colors); ++i) {
        const auto color = i < std::ssize(clear.color_of_outputs) ? clear.color_of_outputs[i] : clear.color;
        if (!color || !target.colors[i]) continue;
        const TexelKind kind = traits_of(target.colors[i].spec().format).kind;
        const glm::uvec4 bits = glm::i64vec4(*color);
        const glm::ivec4 signed_bits = bits;
        const glm::vec4 real = *color;
        if (kind == TexelKind::signed_integer) glClearBufferiv(GL_COLOR, i, &signed_bits.r);
        if (kind == TexelKind::unsigned_integer) glClearBufferuiv(GL_COLOR, i, &bits.r);
        if (kind == TexelKind::real) glClearBufferfv(GL_COLOR, i, &real.r);
    }
    if (clear.depth) glClearBufferfv(GL_DEPTH, 0, &*clear.depth);
    if (clear.stencil) glClearBufferiv(GL_STENCIL, 0, &*clear.stencil);
}

}  // namespace tintype::gl
