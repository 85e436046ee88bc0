#include "scene/hosts/shadertoy.hpp"

#include "base/vectors.hpp"
#include "glsl/scan.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

constexpr const char* image_main = R"(out vec4 tintype_result;
void main() {
    vec4 tintype_c = vec4(0.0);
    mainImage(tintype_c, vec2(gl_FragCoord));
    tintype_result = tintype_c;
})";

// The directions are those of the OpenGL specification's table of cube faces.
constexpr const char* cubemap_main = R"(uniform int tintype_face;
uniform vec2 tintype_resolution;
out vec4 tintype_result;
void main() {
    vec2 tintype_at = 2.0 * vec2(gl_FragCoord) / tintype_resolution - 1.0;
    float tintype_s = tintype_at[0], tintype_t = tintype_at[1], tintype_sign = tintype_face % 2 == 0 ? 1.0 : -1.0;
    vec3 tintype_ray = tintype_face < 2   ? vec3(tintype_sign, -tintype_t, -tintype_sign * tintype_s)
                       : tintype_face < 4 ? vec3(tintype_s, tintype_sign, tintype_sign * tintype_t)
                                          : vec3(tintype_sign * tintype_s, -tintype_t, tintype_sign);
    vec4 tintype_c = vec4(0.0);
    mainCubemap(tintype_c, vec2(gl_FragCoord), vec3(0.0), normalize(tintype_ray));
    tintype_result = tintype_c;
})";

const char* sampler_type(const OptionalTexture& texture) {
    const auto* reference = texture ? std::get_if<TextureReference>(&texture->type) : nullptr;
    if (reference != nullptr) return reference->name == "@cube" ? "samplerCube" : "sampler2D";
    if (texture && std::holds_alternative<CubeTexture>(texture->type)) return "samplerCube";
    return texture && std::holds_alternative<VolumeTexture>(texture->type) ? "sampler3D" : "sampler2D";
}

// Declares Shadertoy's uniforms, except those that the shader declares itself.
std::string shadertoy_prelude(const ShaderInputs& inputs, const std::string& text) {
    auto uniforms = vector_of(shadertoy_uniforms, [](const ShadertoyUniform& one) {
        return std::pair<std::string, std::string>(one.type, one.name);
    });
    for (int i = 0; i < 4; ++i) {
        const std::string name = fmt::format("iChannel{}", i);
        uniforms.emplace_back(sampler_type(inputs.textures.contains(name) ? inputs.textures.at(name) : std::nullopt),
                              name);
    }
    const std::vector<glsl::Declaration> own = glsl::find_declarations(text);
    std::string prelude = "#define HW_PERFORMANCE 1\n";
    for (const auto& [type, name] : uniforms)
        if (std::ranges::count(own, name, &glsl::Declaration::name) == 0)
            prelude += fmt::format("uniform {} {};\n", type, name);
    return prelude;
}

// A buffer is read without mipmaps unless its channel asks for them.
OptionalTexture with_default_filter(OptionalTexture texture) {
    if (auto* reference = texture ? std::get_if<TextureReference>(&texture->type) : nullptr)
        reference->sampler.filter = reference->sampler.filter.value_or(Filter::linear);
    return texture;
}

UserPass shadertoy_pass(const Shadertoy& toy, const ShadertoyPass& own, const std::string& name, Inputs& files) {
    UserPass pass;
    pass.name = name;
    pass.inputs = toy.inputs;
    for (std::size_t i = 0; i < own.channels.size(); ++i)
        pass.inputs.textures.try_emplace(fmt::format("iChannel{}", i), own.channels[i]);
    for (auto& [key, texture] : pass.inputs.textures) texture = with_default_filter(texture);

    ShaderSource& source = pass.stage(glsl::Stage::fragment);
    if (toy.common) source.push_back(*toy.common);
    source.push_back(own);
    const ShaderText text = read_shader(source, toy.inputs.include_paths, files);
    const bool is_cube = name == "cube";
    if (!glsl::has_word(text.body.text(), is_cube ? "mainCubemap" : "mainImage"))
        own.location.fail(
            is_cube ? "a Cubemap pass must define void mainCubemap(out vec4 fragColor, in vec2 fragCoord, in vec3 "
                      "rayOri, in vec3 rayDir)"
                    : "a Shadertoy pass must define void mainImage(out vec4 fragColor, in vec2 fragCoord)");
    const SourceLocation generated{own.location.origin, "Shadertoy"};
    // The first #version counts, and Shadertoy's own code needs at least 1.30.
    const std::string version = !text.version.empty() && text.version < "130" ? "#version 300 es\n" : "";
    source.insert(source.begin(),
                  {.code = version + shadertoy_prelude(pass.inputs, text.body.text()), .location = generated});
    source.push_back({.code = is_cube ? cubemap_main : image_main, .location = generated});
    if (pass.inputs.glsl_versions.empty()) pass.inputs.glsl_versions = {"300 es", "450 compatibility"};
    pass.clear = {.clears_color = true, .colors = {glm::dvec4(0)}};
    return pass;
}

}  // namespace

Pipeline shadertoy_pipeline(const Shadertoy& toy, Inputs& files) {
    Pipeline pipeline;
    const auto add_buffer = [&](const std::optional<ShadertoyPass>& own, const std::string& name, UserTarget target) {
        if (!own) return;
        target.levels = 0;
        target.location = own->location;
        pipeline.targets[name] = target;
        UserPass& pass = pipeline.passes.emplace_back(shadertoy_pass(toy, *own, name, files));
        pass.outputs = std::vector{ResourceName{name, own->location}};
        pass.is_frozen = true;
    };
    for (std::size_t i = 0; i < toy.buffers.passes.size(); ++i)
        add_buffer(toy.buffers.passes.at(i), {char('a' + i)}, {});
    add_buffer(toy.cubemap, "cube",
               {.type = gl::TextureType::cube, .size = glm::ivec2(1024), .format = gl::Format::rgba16f});
    pipeline.passes.push_back(shadertoy_pass(toy, *toy.image, "image", files));
    return pipeline;
}

}  // namespace tintype
