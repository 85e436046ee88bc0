#include "gl/device.hpp"

#include "base/hash.hpp"
#include "base/profile.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tintype::gl {
namespace {

void submit(const Geometry& geometry) {
    constexpr auto modes = std::to_array<GLenum>(
        {GL_POINTS, GL_LINES, GL_TRIANGLES, GL_LINES_ADJACENCY, GL_TRIANGLES_ADJACENCY, GL_PATCHES, GL_LINE_STRIP,
         GL_LINE_LOOP, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINE_STRIP_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY});
    const GLenum mode = modes.at(std::size_t(geometry.primitive));
    glPatchParameteri(GL_PATCH_VERTICES, geometry.patch_size);
    if (geometry.indices)
        glDrawElementsInstanced(mode, geometry.count, GL_UNSIGNED_INT, nullptr, geometry.instances);
    else
        glDrawArraysInstanced(mode, 0, geometry.count, geometry.instances);
}

void submit_with_capture(const Program& program, const Geometry& geometry, Capture& capture) {
    std::array<GLuint, 2> queries{}, primitives{};
    glGenQueries(2, queries.data());
    bool has_room = true;
    for (GLuint i = 0; i < capture.destinations.size(); ++i) {
        const auto& [buffer, stride] = capture.destinations[i];
        const std::size_t start = capture.vertices * stride, end = buffer.bytes() / 4 * 4;
        has_room = has_room && start < end;
        if (has_room)
            glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, i, buffer.id(), GLintptr(start), GLsizeiptr(end - start));
    }
    const int corners = program.output_vertices != 0 ? program.output_vertices : vertices_in(geometry.primitive);
    glBeginQuery(GL_PRIMITIVES_GENERATED, queries[0]);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, queries[1]);
    if (has_room) glBeginTransformFeedback(corners == 1 ? GL_POINTS : corners == 2 ? GL_LINES : GL_TRIANGLES);
    submit(geometry);
    if (has_room) glEndTransformFeedback();
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    for (int i = 0; i < 2; ++i) glGetQueryObjectuiv(queries.at(i), GL_QUERY_RESULT, &primitives.at(i));
    glDeleteQueries(2, queries.data());
    glBindBuffersBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, GLsizei(capture.destinations.size()), nullptr);
    capture.wanted += std::size_t{primitives[0]} * corners;
    capture.vertices += std::size_t{primitives[1]} * corners;
}

unsigned id_or_zero(const Texture& texture) {
    return texture ? texture.id() : 0;
}

bool is_same_target(const Target& a, const Target& b) {
    return a.layer == b.layer && a.level == b.level && a.size_if_empty == b.size_if_empty &&
           id_or_zero(a.depth) == id_or_zero(b.depth) &&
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
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    glDisable(GL_DITHER);
    glEnable(GL_FRAMEBUFFER_SRGB);  // It affects only textures of an sRGB format.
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

ProgramPtr Device::program(const ProgramText& text, const LinkOptions& options) {
    std::string key = join(options.captured, " ");
    for (const auto& [name, location] : options.output_locations) key += ' ' + name + '=' + std::to_string(location);
    for (const auto& [stage, source] : text) key += std::to_string(int(stage)) + content_hash(source.text());
    return program(key, options, [&] { return text; });
}

ProgramPtr Device::program(const std::string& key, const LinkOptions& options,
                           const std::function<ProgramText()>& make_text) {
    if (const ProgramPtr* cached = programs_.find(key)) return *cached;
    glFlush();  // The driver can draw what came before while this thread compiles.
    const ProfileScope phase("compile and link GLSL");
    const ProgramText text = make_text();
    std::size_t bytes = 0;
    for (const auto& [stage, source] : text) bytes += source.text().size();
    auto program = std::make_shared<const Program>(text, options);
    programs_.insert(key, program, bytes);
    return program;
}

bool Device::defines_macro(const std::string& version, Stage stage, const std::string& name) {
    const std::string test = fmt::format("#version {}\n#ifndef {}\n#error\n#endif\nvoid main() {{}}\n", version, name);
    const auto [known, is_new] = macros_.try_emplace({stage, test});
    if (is_new) known->second = compiles(stage, test);
    return known->second;
}

void Device::bind_target(const Target& target) {
    if (framebuffer_ && is_same_target(target, bound_target_)) return;
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    glNamedFramebufferParameteri(name, GL_FRAMEBUFFER_DEFAULT_WIDTH, target.size_if_empty.x);
    glNamedFramebufferParameteri(name, GL_FRAMEBUFFER_DEFAULT_HEIGHT, target.size_if_empty.y);
    const auto attach = [&](GLenum attachment, const Texture& texture) {
        const TextureSpec& spec = texture.spec();
        const int level = target.level < spec.levels ? target.level : 0;
        if (!target.layer || spec.layout == TextureType::texture_2d || spec.layout == TextureType::multisample)
            glNamedFramebufferTexture(name, attachment, texture.id(), level);
        else
            glNamedFramebufferTextureLayer(name, attachment, texture.id(), level, *target.layer);
    };
    std::vector<GLenum> attachments;
    for (const Texture& color : target.colors) {
        attachments.push_back(color ? GL_COLOR_ATTACHMENT0 + GLenum(attachments.size()) : GL_NONE);
        if (color) attach(attachments.back(), color);
    }
    if (target.depth)
        attach(traits_of(target.depth.spec().format).has_stencil() ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
               target.depth);
    if (attachments.empty()) attachments.push_back(GL_NONE);
    glNamedFramebufferDrawBuffers(name, GLsizei(attachments.size()), attachments.data());
    glNamedFramebufferReadBuffer(name, attachments[0]);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    framebuffer_ = make_handle(name, [](unsigned old) { glDeleteFramebuffers(1, &old); });
    bound_target_ = target;
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        framebuffer_ = {};
        throw machine_failure("the graphics driver cannot make a framebuffer of this size");
    }
}

void Device::clear(const Target& target, const Clear& clear) {
    bind_target(target);
    clear_framebuffer(target, clear);
}

void Device::draw_with(const Program& program, const Draw& draw) {
    static const Geometry fullscreen_triangle;
    const Geometry& geometry = draw.geometry != nullptr ? *draw.geometry : fullscreen_triangle;
    // A driver makes machine code when a program first draws, because that depends on the state and the textures.
    const ProfileScope phase(std::exchange(program.has_drawn, true) ? "transform and bin triangles"
                                                                    : "generate code, in each program's first draw");
    bind_target(draw.target);
    uniforms_.bind(program, draw.bindings);
    bind_vertex_input(program, geometry, vertex_input_);
    apply_draw_state(draw);
    if (draw.capture != nullptr)
        submit_with_capture(program, geometry, *draw.capture);
    else
        submit(geometry);
    glDisable(GL_SCISSOR_TEST);  // Otherwise it would apply to later clears and copies too.
    glDisable(GL_RASTERIZER_DISCARD);
}

void Device::finish_writes() const {
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    context_.check();
}

void Device::dispatch(const Program& program, const std::vector<const Bindings*>& bindings, glm::ivec3 groups) {
    uniforms_.bind(program, bindings);
    glDispatchCompute(groups.x, groups.y, groups.z);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

void Device::wait_for_draws() {
    const ProfileScope phase("rasterise and shade");
    glFinish();
}

void Device::read(const Target& target, int first_row, int rows, glm::vec4* pixels) {
    if (first_row == 0) wait_for_draws();
    bind_target(target);
    glReadPixels(0, first_row, target.size().x, rows, GL_RGBA, GL_FLOAT, pixels);
    context_.check();
}

void Device::read_depth(const Target& target, float* depths) {
    wait_for_draws();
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
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    framebuffer_ = {};
    bound_target_ = {};
    uniforms_.unbind_textures();
}

}  // namespace tintype::gl
