#include "glsl/vulkan.hpp"

#include "base/profile.hpp"
#include "base/text.hpp"
#include "glsl/log.hpp"
#include "glsl/tokens.hpp"

#include <fmt/core.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>

namespace tintype::glsl {
namespace {

// The feature that an extension brings, if OpenGL 4.5 cannot run it.
std::optional<std::string_view> missing_feature(std::string_view extension) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 9> features{{
        {"_ray_query", "ray queries"},
        {"_ray_tracing", "ray tracing"},
        {"_mesh_shader", "mesh shaders"},
        {"_buffer_reference", "buffer references"},
        {"_descriptor_heap", "descriptor heaps"},
        {"EXT_multiview", "multiview"},
        {"_fragment_shading_rate", "variable shading rates"},
        {"_fragment_shader_barycentric", "barycentric coordinates"},
        {"_cooperative_matrix", "cooperative matrices"},
    }};
    for (const auto& [part, feature] : features)
        if (extension.find(part) != std::string_view::npos) return feature;
    return std::nullopt;
}

// Calls `visit` with the name and the line of each extension that the text turns on.
void for_each_extension(std::string_view text, const std::function<void(const std::string&, int)>& visit) {
    int line = 0;
    for (const std::string& code : split(text, '\n')) {
        ++line;
        const std::vector<std::string> words = directive_words(code);
        if (words.size() > 2 && words[0] == "extension" && words[2] != "disable") visit(words[1], line);
    }
}

bool is_separate_texture_type(std::string_view word) {
    if (word.starts_with('i') || word.starts_with('u')) word.remove_prefix(1);
    return word == "sampler" || word == "samplerShadow" || word.starts_with("subpassInput") ||
           std::ranges::any_of(std::array{"texture1D", "texture2D", "texture3D", "textureCube", "textureBuffer"},
                               [&](const char* start) { return word.starts_with(start); });
}

}  // namespace

std::string not_in_opengl(std::string_view feature) {
    return fmt::format("the shader uses {}, which OpenGL cannot run", feature);
}

bool uses_vulkan(std::string_view text) {
    const Tokens tokens(text);
    std::size_t layout_end = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string_view word = tokens[i];
        if (word == "layout" && tokens[i + 1] == "(") layout_end = tokens.after(i + 1);
        const bool is_qualifier = i < layout_end && (tokens[i - 1] == "(" || tokens[i - 1] == ",");
        if (is_qualifier && (word == "set" || word == "push_constant" || word == "constant_id" ||
                             (word.starts_with("local_size_") && word.ends_with("_id"))))
            return true;
        if (word == "gl_VertexIndex" || word == "gl_InstanceIndex") return true;
        if (tokens[i - 1] == "uniform" && tokens.is_word(i + 1) && is_separate_texture_type(word)) return true;
    }
    bool found = false;
    for_each_extension(text, [&](const std::string& name, int) {
        found = found || (name.starts_with("GL_EXT_") && missing_feature(name));
    });
    return found;
}

bool is_vulkan_compiler_macro(const std::string& name) {
    return name == "GL_core_profile" ||
           (split(name, '_').size() > 2 && !missing_feature(name) && !name.ends_with("_profile"));
}

std::vector<std::uint32_t> compile_to_spirv(const Text& text, const std::string& version, Stage stage) {
    const ProfileScope phase("translate Vulkan shaders");
    for_each_extension(text.text(), [&](const std::string& name, int line) {
        if (const auto feature = missing_feature(name))
            throw bad_input(text.error_at(line, not_in_opengl(fmt::format("{} ({})", *feature, name))));
    });
    [[maybe_unused]] static const bool is_started = glslang::InitializeProcess();

    const Text whole = text.after("#version " + version);
    const char* source = whole.text().c_str();
    const auto language = EShLanguage(stage);  // The two list the stages in the same order.
    glslang::TShader shader(language);
    shader.setStrings(&source, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);  // Inputs are fed by name, so their bindings do not matter.
    const auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules);
    const std::string failure = fmt::format("the {} shader does not compile for Vulkan", stage_name(stage));
    if (!shader.parse(GetDefaultResources(), 450, false, rules))
        throw Failure(Status::bad_input, errors_in_log(shader.getInfoLog(), whole, failure));
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules) || !program.mapIO())
        throw Failure(Status::bad_input, errors_in_log(program.getInfoLog(), whole, failure));
    std::vector<std::uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(language), words);
    return words;
}

}  // namespace tintype::glsl
