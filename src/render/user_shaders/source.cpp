#include "render/user_shaders/source.hpp"

#include "base/vectors.hpp"
#include "glsl/tokens.hpp"
#include "scene/user_code.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {

std::string defines_text(const ShaderInputs& inputs) {
    std::string text;
    for (const auto& [name, value, location] : inputs.defines) {
        if (!glsl::is_identifier(name)) location.fail("not a name that a macro can have");
        if (value.array() != nullptr || value.object() != nullptr || value.is_null())
            location.fail("expected a number, a string, true or false");
        if (value == Json(false)) continue;
        const std::string replacement = value.string() != nullptr    ? *value.string()
                                        : value.boolean() != nullptr ? "1"
                                                                     : to_compact_json(value);
        if (printable(replacement) != replacement || replacement.find("/*") != std::string::npos ||
            replacement.ends_with('\\'))
            location.fail(
                "a macro's value must stay on its one line, so it cannot hold a line break, /* or a last backslash");
        text += fmt::format("#define {} {}\n", name, replacement);
    }
    return text;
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
    const auto materials = vector_of(snapshot.instances, [](const MeshInstance& one) { return one.material.get(); });
    const std::vector<UserCode> all = user_code_of(*snapshot.scene, materials);
    for (const UserCode& code : all)
        for (const ShaderSource& source : code.sources) read_shader(source, code.inputs.include_paths, files);
    return !all.empty() || snapshot.scene->has_pipeline();
}

}  // namespace tintype
