#include "render/user_shaders/source.hpp"

#include "glsl/preprocess.hpp"
#include "glsl/tokens.hpp"
#include "scene/hosts/shadertoy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

std::string defines_text(const ShaderInputs& inputs) {
    std::string text;
    for (const auto& [name, value, location] : inputs.defines) {
        if (!glsl::is_identifier(name)) throw bad_input(location.error("not a name that a macro can have"));
        if (value.array() != nullptr || value.object() != nullptr || value.is_null())
            throw bad_input(location.error("expected a number, a string, true or false"));
        if (value == Json(false)) continue;
        const std::string replacement = value.string() != nullptr    ? *value.string()
                                        : value.boolean() != nullptr ? "1"
                                                                     : to_compact_json(value);
        if (printable(replacement) != replacement || replacement.find("/*") != std::string::npos ||
            replacement.ends_with('\\'))
            throw bad_input(location.error(
                "a macro's value must stay on its one line, so it cannot hold a line break, /* or a last backslash"));
        text += fmt::format("#define {} {}\n", name, replacement);
    }
    return text;
}

}  // namespace

glsl::Text with_defines(const glsl::Text& text, const ShaderInputs& inputs) {
    glsl::Text whole;
    whole.append(defines_text(inputs));
    whole.append(text);
    return whole;
}

glsl::CompilerMacros driver_macros(gl::Device& device, std::string version, glsl::Stage stage) {
    return [&device, version = std::move(version), stage](const std::string& name) {
        return device.defines_macro(version, stage, name);
    };
}

glsl::Text preprocessed(const glsl::Text& text, const glsl::ProbeDialect& dialect, const glsl::CompilerMacros& macros,
                        std::string_view entry_point, const StageEditor& edit) {
    glsl::Text result = glsl::preprocess(text, dialect.version, macros);
    if (!edit) return result;
    return edit({result, dialect, entry_point, [&](int line, const std::string& expression) {
                     return glsl::expand_macros(text, line, expression, dialect.version, macros);
                 }});
}

StageEditor probe_adder(Inspector& inspector, ProbedProgram& probed) {
    return [&](const glsl::ShaderToProbe& shader) {
        const std::string& code = shader.text.text();
        for (const FileData& file : shader.text.files()) inspector.files.try_emplace(file.name, file);
        for (const char* word : {"buffer", "imageStore", "atomic_uint"})
            probed.has_side_effects = probed.has_side_effects || glsl::has_word(code, word);
        probed.has_side_effects = probed.has_side_effects || code.find("imageAtomic") != std::string::npos;
        const auto is_users = [](const FileData& file) { return !file.name.starts_with("<tintype>"); };
        if (std::ranges::any_of(shader.text.files(), is_users)) probed.stages.insert(shader.dialect.stage);
        probed.counts_y_down = probed.counts_y_down || glsl::has_word(code, "origin_upper_left");
        if (!inspector.probes_stage(shader.dialect.stage)) return shader.text;
        // OpenGL ES lets a fragment read its layer from version 3.2 on.
        glsl::ShaderToProbe own = shader;
        const std::string& version = shader.dialect.version;
        own.dialect.is_layered = probed.is_layered && (!glsl::is_es(version) || version >= "320");
        return glsl::instrument(own, inspector.plan, probed.sites).value_or(shader.text);
    };
}

bool read_user_shaders(const SceneSnapshot& snapshot, Inputs& files) {
    const Scene& scene = *snapshot.scene;
    bool found = scene.has_pipeline();
    const auto read = [&](const ShaderInputs& inputs, const ShaderSource& source) {
        found = true;
        read_shader(source, inputs.include_paths, files);
    };
    const auto read_program = [&](const ProgramSettings& program) {
        for (const ShaderSource& source : program.stages) read(program.inputs, source);
    };
    std::set<const Material*> seen;
    for (const MeshInstance& instance : snapshot.instances) {
        if (!seen.insert(instance.material.get()).second) continue;
        if (const auto* program = instance.material->as<GlslMaterial>()) read_program(*program);
        if (const Lit* lit = instance.material->lit(); lit != nullptr && lit->hooks)
            for (const ShaderSource* source : {&lit->hooks->vertex, &lit->hooks->surface})
                read(lit->hooks->inputs, *source);
    }
    for (const auto& [name, compute] : scene.compute) read(compute.inputs, compute.shader);
    for (const UserPass& pass : scene.pipeline.passes) read_program(pass);
    for (const Effect& effect : scene.effects) {
        if (const auto* own = std::get_if<GlslEffect>(&effect.type)) read(own->inputs, own->fragment);
        if (const auto* toy = std::get_if<Shadertoy>(&effect.type))
            for (const UserPass& pass : shadertoy_pipeline(*toy, files).passes) read_program(pass);
    }
    return found;
}

}  // namespace tintype
