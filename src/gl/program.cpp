#include "gl/program.hpp"

#include "base/profile.hpp"
#include "base/text.hpp"
#include "gl/reflection.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>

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

// Reports a whole log as one message: for logs in an unknown format, or without line numbers, such as link logs.
Diagnostic raw_log_diagnostic(const std::string& what, const std::string& log) {
    std::vector<std::string> lines = split(replace_all(log, "error: ", ""), '\n');
    std::erase(lines, "");
    return {.message = what + ": " + join(lines, "; ")};
}

Handle compile_stage(Stage stage, const GlslText& text, Diagnostics& errors) {
    Handle shader = make_handle(glCreateShader(gl_shader_type(stage)), [](unsigned old) { glDeleteShader(old); });
    const char* source = text.text().c_str();
    glShaderSource(*shader, 1, &source, nullptr);
    glCompileShader(*shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(*shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_TRUE) return shader;

    const std::string log = info_log(*shader, glGetShaderiv, glGetShaderInfoLog);
    const std::size_t errors_before = errors.size();
    for (Diagnostic& diagnostic : read_shader_log(log, text))
        if (diagnostic.severity == Severity::error) errors.push_back(std::move(diagnostic));
    if (errors.size() == errors_before)
        errors.push_back(raw_log_diagnostic(fmt::format("the {} shader does not compile", stage_name(stage)), log));
    return shader;
}

}  // namespace

std::string_view stage_name(Stage stage) {
    constexpr std::array names{"vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"};
    return names.at(std::size_t(stage));
}

Program::Program(const ProgramText& text)
    : handle_(make_handle(glCreateProgram(), [](unsigned old) { glDeleteProgram(old); })) {
    const ProfileScope phase("compile and link GLSL");
    Diagnostics errors;
    for (const auto& [stage, source] : text) glAttachShader(id(), *compile_stage(stage, source, errors));
    if (!errors.empty()) throw Failure(Status::bad_input, std::move(errors));

    glLinkProgram(id());
    GLint linked = GL_FALSE;
    glGetProgramiv(id(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE)
        throw bad_input(
            raw_log_diagnostic("the shaders do not link", info_log(id(), glGetProgramiv, glGetProgramInfoLog)));
    reflect(*this, text);
}

}  // namespace tintype::gl
