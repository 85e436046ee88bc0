#include "gl/device.hpp"

#include "base/hash.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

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
    glClipControl(GL_LOWER_LEFT, depth.zero_to_one ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    set_enabled(GL_POLYGON_OFFSET_FILL, depth.offset != glm::vec2(0));
    set_enabled(GL_POLYGON_OFFSET_LINE, depth.offset != glm::vec2(0));
    glPolygonOffset(depth.offset.x, depth.offset.y);
}

void apply_stencil(const std::optional<Stencil>& stencil) {
    set_enabled(GL_STENCIL_TEST, stencil.has_value());
    if (!stencil) return;
    constexpr std::array<GLenum, 3> operations{GL_KEEP, GL_INCR_WRAP, GL_DECR_WRAP};
    glStencilFunc(gl_compare_func(stencil->test), 0, 0xFF);
    glStencilOpSeparate(GL_FRONT, GL_KEEP, operations.at(std::size_t(stencil->front_depth_fail)), GL_KEEP);
    glStencilOpSeparate(GL_BACK, GL_KEEP, operations.at(std::size_t(stencil->back_depth_fail)), GL_KEEP);
}

void apply_blend(Blend blend) {
    constexpr std::array<std::array<GLenum, 2>, 6> factors{{{GL_ONE, GL_ZERO},
                                                            {GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
                                                            {GL_ONE, GL_ONE_MINUS_SRC1_ALPHA},
                                                            {GL_ONE_MINUS_DST_ALPHA, GL_ONE},
                                                            {GL_ONE, GL_ONE},
                                                            {GL_ZERO, GL_SRC_COLOR}}};
    set_enabled(GL_BLEND, blend != Blend::none);
    glBlendFunc(factors.at(std::size_t(blend))[0], factors.at(std::size_t(blend))[1]);
}

void apply_color_mask(glm::bvec4 mask) {
    const glm::u8vec4 flags(mask);
    glColorMask(flags.r, flags.g, flags.b, flags.a);
}

void submit(const Geometry& geometry) {
    constexpr std::array<GLenum, 6> modes{GL_POINTS, GL_LINES, GL_TRIANGLES, GL_LINES_ADJACENCY, GL_TRIANGLES_ADJACENCY,
                                          GL_PATCHES};
    const GLenum mode = modes.at(std::size_t(geometry.primitive));
    glPatchParameteri(GL_PATCH_VERTICES, geometry.patch_size);
    glPointSize(geometry.line_width);
    set_enabled(GL_PROGRAM_POINT_SIZE, geometry.program_sets_point_size);
    if (geometry.indices)
        glDrawElementsInstanced(mode, geometry.count, GL_UNSIGNED_INT, nullptr, geometry.instances);
    else
        glDrawArraysInstanced(mode, 0, geometry.count, geometry.instances);
}

// The legacy attributes gl_Vertex, gl_Normal, gl_Color and gl_MultiTexCoord0 and 1 use fixed-function vertex arrays.
void bind_classic_attributes(const Geometry& geometry) {
    const auto bind = [&](const char* name, GLenum array, const auto& set_pointer, const auto& set_constant) {
        const auto found = geometry.attributes.find(name);
        const bool has_buffer = found != geometry.attributes.end() && found->second.buffer;
        (has_buffer ? glEnableClientState : glDisableClientState)(array);
        if (has_buffer) {
            glBindBuffer(GL_ARRAY_BUFFER, found->second.buffer.id());
            set_pointer(found->second.components, GL_FLOAT, found->second.stride, nullptr);
        } else if (found != geometry.attributes.end()) {
            set_constant(&found->second.constant.x);
        }
    };
    bind("gl_Vertex", GL_VERTEX_ARRAY, glVertexPointer, [](const float*) {});
    bind(
        "gl_Normal", GL_NORMAL_ARRAY, [](int, auto... rest) { glNormalPointer(rest...); }, glNormal3fv);
    bind("gl_Color", GL_COLOR_ARRAY, glColorPointer, glColor4fv);
    for (const GLenum unit : {0, 1}) {
        glClientActiveTexture(GL_TEXTURE0 + unit);
        bind(unit == 0 ? "gl_MultiTexCoord0" : "gl_MultiTexCoord1", GL_TEXTURE_COORD_ARRAY, glTexCoordPointer,
             [&](const float* value) { glMultiTexCoord4fv(GL_TEXTURE0 + unit, value); });
    }
}

unsigned id_or_zero(const Texture& texture) {
    return texture ? texture.id() : 0;
}

bool is_same_target(const Target& a, const Target& b) {
    return a.layer == b.layer && id_or_zero(a.depth) == id_or_zero(b.depth) &&
           std::ranges::equal(a.colors, b.colors, {}, id_or_zero, id_or_zero);
}

}  // namespace

Device::Device(const std::string& choice) : context_(choice) {
    GLuint name = 0;
    glCreateVertexArrays(1, &name);
    glBindVertexArray(name);
    vertex_array_ = make_handle(name, [](unsigned old) { glDeleteVertexArrays(1, &old); });

    // Where the compatibility and core profiles differ, choose the core profile's behaviour.
    glEnable(GL_POINT_SPRITE);
    glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    context_.check();
}

std::vector<std::pair<std::string, int>> Device::limits() const {
    std::vector<std::pair<std::string, int>> values{{"texture size", GL_MAX_TEXTURE_SIZE},
                                                    {"3D texture size", GL_MAX_3D_TEXTURE_SIZE},
                                                    {"texture layers", GL_MAX_ARRAY_TEXTURE_LAYERS},
                                                    {"textures in a fragment shader", GL_MAX_TEXTURE_IMAGE_UNITS},
                                                    {"vertex attributes", GL_MAX_VERTEX_ATTRIBS},
                                                    {"tessellation level", GL_MAX_TESS_GEN_LEVEL},
                                                    {"geometry shader vertices", GL_MAX_GEOMETRY_OUTPUT_VERTICES}};
    for (auto& [name, value] : values) glGetIntegerv(value, &value);
    context_.check();
    return values;
}

ProgramPtr Device::program(const ProgramText& text) {
    std::string key;
    std::size_t bytes = 0;
    for (const auto& [stage, source] : text) {
        key += std::to_string(int(stage)) + content_hash(source.text());
        bytes += source.text().size();
    }
    if (const ProgramPtr* cached = programs_.find(key)) return *cached;
    glFlush();  // The driver can draw what came before while this thread compiles.
    auto program = std::make_shared<const Program>(text);
    programs_.insert(key, program, bytes);
    return program;
}

void Device::bind_target(const Target& target) {
    if (framebuffer_ && is_same_target(target, bound_target_)) return;
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    const auto attach = [&](GLenum attachment, const Texture& texture) {
        if (texture.spec().layout == TextureType::texture_2d)
            glNamedFramebufferTexture(name, attachment, texture.id(), 0);
        else
            glNamedFramebufferTextureLayer(name, attachment, texture.id(), 0, target.layer);
    };
    std::vector<GLenum> attachments;
    for (const Texture& color : target.colors)
        attach(attachments.emplace_back(GL_COLOR_ATTACHMENT0 + GLenum(attachments.size())), color);
    if (target.depth)
        attach(target.depth.spec().format == Format::depth32f ? GL_DEPTH_ATTACHMENT : GL_DEPTH_STENCIL_ATTACHMENT,
               target.depth);
    if (attachments.empty()) attachments.push_back(GL_NONE);
    glNamedFramebufferDrawBuffers(name, GLsizei(attachments.size()), attachments.data());
    glNamedFramebufferReadBuffer(name, attachments[0]);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glViewport(0, 0, target.size().x, target.size().y);
    framebuffer_ = make_handle(name, [](unsigned old) { glDeleteFramebuffers(1, &old); });
    bound_target_ = target;
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        framebuffer_ = {};
        throw machine_failure("the graphics driver cannot make a framebuffer of this size");
    }
}

void Device::bind_geometry(const Program& program, const Geometry& geometry) {
    for (const int location : std::exchange(enabled_attributes_, {})) glDisableVertexAttribArray(location);
    for (const Variable& input : program.attributes) {
        if (input.name.starts_with("gl_")) continue;
        const auto found = geometry.attributes.find(input.name);
        if (found == geometry.attributes.end())
            throw std::logic_error("internal error: nothing is bound to " + input.name);
        const Attribute& attribute = found->second;
        for (int column = 0; column < input.columns; ++column) {
            const int location = input.location + column;
            if (!attribute.buffer) {
                glVertexAttrib4fv(location, input.columns == 1 ? &attribute.constant.x : &glm::mat4(1)[column].x);
                continue;
            }
            const int stride = attribute.stride != 0 ? attribute.stride : 4 * attribute.components;
            glEnableVertexAttribArray(enabled_attributes_.emplace_back(location));
            glBindVertexBuffer(location, attribute.buffer.id(), attribute.offset + 4 * attribute.components * column,
                               stride);
            glVertexAttribFormat(location, attribute.components, GL_FLOAT, GL_FALSE, 0);
            glVertexBindingDivisor(location, attribute.per_instance ? 1 : 0);
        }
    }
    bind_classic_attributes(geometry);
    glVertexArrayElementBuffer(*vertex_array_, geometry.indices ? geometry.indices.id() : 0);
}

void Device::clear(const Target& target, const Clear& clear) {
    bind_target(target);
    apply_color_mask(glm::bvec4(true));
    glDepthMask(GL_TRUE);
    const GLint zero = 0;
    for (int i = 0; clear.color && i < int(target.colors.size()); ++i) glClearBufferfv(GL_COLOR, i, &clear.color->r);
    if (clear.depth) glClearBufferfv(GL_DEPTH, 0, &*clear.depth);
    if (clear.stencil) glClearBufferiv(GL_STENCIL, 0, &zero);
}

void Device::draw(const Draw& draw) {
    static const Geometry fullscreen_triangle;
    const Geometry& geometry = draw.geometry != nullptr ? *draw.geometry : fullscreen_triangle;
    bind_target(draw.target);
    uniforms_.bind(draw.program, draw.bindings);
    bind_geometry(draw.program, geometry);
    apply_depth(draw.depth);
    apply_stencil(draw.stencil);
    apply_blend(draw.blend);
    apply_color_mask(draw.color_mask);
    set_enabled(GL_CULL_FACE, draw.cull != Cull::none);
    glCullFace(draw.cull == Cull::front ? GL_FRONT : GL_BACK);
    glFrontFace(draw.clockwise ? GL_CW : GL_CCW);
    glPolygonMode(GL_FRONT_AND_BACK, draw.wireframe_width ? GL_LINE : GL_FILL);
    glLineWidth(draw.wireframe_width.value_or(geometry.line_width));
    set_enabled(GL_VERTEX_PROGRAM_TWO_SIDE, draw.fixed_function != nullptr && draw.fixed_function->two_sided_colors);
    if (draw.fixed_function != nullptr) apply_fixed_function(*draw.fixed_function);
    set_enabled(GL_SCISSOR_TEST, draw.scissor.has_value());
    if (draw.scissor) glScissor(draw.scissor->x, draw.scissor->y, draw.scissor->width, draw.scissor->height);
    if (!is_dry_run) submit(geometry);
    glDisable(GL_SCISSOR_TEST);  // Otherwise it would apply to later clears too.
}

void Device::dispatch(const Program& program, const std::vector<const Bindings*>& bindings, glm::ivec3 groups) {
    uniforms_.bind(program, bindings);
    if (!is_dry_run) glDispatchCompute(groups.x, groups.y, groups.z);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Device::read(const Target& target, int first_row, int rows, glm::vec4* pixels) {
    bind_target(target);
    glReadPixels(0, first_row, target.size().x, rows, GL_RGBA, GL_FLOAT, pixels);
    context_.check();
}

void Device::read_depth(const Target& target, float* depths) {
    bind_target(target);
    glReadPixels(0, 0, target.size().x, target.size().y, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    context_.check();
}

ImageF Device::read(const Texture& texture) {
    ImageF image(texture.size().x, texture.size().y);
    read({.colors = {texture}}, 0, image.height(), image.data());
    image.flip_rows();
    return image;
}

void Device::end_job() {
    is_dry_run = false;
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    framebuffer_ = {};
    bound_target_ = {};
    uniforms_.unbind_textures();
}

}  // namespace tintype::gl
