#include "gl/program.hpp"

#include "base/vectors.hpp"
#include "gl/reflection.hpp"
#include "glsl/log.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>

namespace tintype::gl {
namespace {

std::string info_log(GLuint object, PFNGLGETSHADERIVPROC get, PFNGLGETSHADERINFOLOGPROC get_log) {
    GLint size = 0;
    get(object, GL_INFO_LOG_LENGTH, &size);
    std::string log(size, '\0');
    if (size > 0) get_log(object, size, &size, log.data());
    log.resize(size);
    return log;
}

Handle compiled_shader(Stage stage, const std::string& text) {
    Handle shader = make_handle(glCreateShader(gl_shader_type(stage)), [](unsigned old) { glDeleteShader(old); });
    const char* source = text.c_str();
    glShaderSource(*shader, 1, &source, nullptr);
    glCompileShader(*shader);
    return shader;
}

bool has_compiled(const Handle& shader) {
    GLint compiled = GL_FALSE;
    glGetShaderiv(*shader, GL_COMPILE_STATUS, &compiled);
    return compiled == GL_TRUE;
}

}  // namespace

bool compiles(Stage stage, const std::string& text) {
    return has_compiled(compiled_shader(stage, text));
}

Program::Program(const ProgramText& text, const LinkOptions& options)
    : handle_(make_handle(glCreateProgram(), [](unsigned old) { glDeleteProgram(old); })) {
    Diagnostics errors;
    for (const auto& [stage, source] : text) {
        const Handle shader = compiled_shader(stage, source.text());
        glAttachShader(id(), *shader);
        if (has_compiled(shader)) continue;
        std::ranges::move(glsl::errors_in_log(info_log(*shader, glGetShaderiv, glGetShaderInfoLog), source,
                                              fmt::format("the {} shader does not compile", stage_name(stage))),
                          std::back_inserter(errors));
    }
    if (!errors.empty()) throw Failure(Status::bad_input, std::move(errors));

    for (const auto& [name, location] : options.output_locations) glBindFragDataLocation(id(), location, name.c_str());
    const auto names = vector_of(options.captured, [](const std::string& name) { return name.c_str(); });
    glTransformFeedbackVaryings(id(), GLsizei(names.size()), names.data(), GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(id());
    GLint linked = GL_FALSE;
    glGetProgramiv(id(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE)
        throw Failure(Status::bad_input, glsl::errors_in_log(info_log(id(), glGetProgramiv, glGetProgramInfoLog), {},
                                                             "the shaders do not link"));
    reflect(*this, text);
}

}  // namespace tintype::gl
