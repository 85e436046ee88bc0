#include "render/pipeline/source.hpp"

#include "base/text.hpp"
#include "gl/glsl_scan.hpp"
#include "render/pipeline/loop_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

std::optional<FileData> find_include(const std::string& name, const FileData& from, const ShaderInputs& inputs,
                                     Inputs& files) {
    if (from.name.starts_with("<tintype>")) return gl::built_in_shader(name);
    const Path relative = replace_all(name, "\\", "/");
    std::vector<Path> candidates{Path(from.name).parent_path() / relative};
    for (const Path& folder : inputs.include_paths) candidates.push_back(folder / relative.relative_path());
    for (const Path& candidate : candidates)
        if (file_exists(candidate)) return files.read(candidate);
    return name.starts_with("tintype/") ? gl::built_in_shader("lib/" + name.substr(8)) : std::nullopt;
}

std::string version_in(std::string_view source) {
    for (const std::string& line : split(gl::without_comments(source), '\n'))
        if (const std::vector<std::string> words = gl::directive_words(line); words.size() > 1 && words[0] == "version")
            return join({words.begin() + 1, words.end()}, " ");
    return {};
}

}  // namespace

void UserSource::append(const FileData& file, const ShaderInputs& inputs, Inputs& files) {
    if (file.bytes.find('\0') != std::string_view::npos)
        throw bad_file(file.name, "a shader must be text, saved as UTF-8");
    if (version.empty()) version = version_in(file.bytes);
    body.append_file(
        file, [&](const std::string& name, const FileData& from) { return find_include(name, from, inputs, files); });
}

UserSource load_source(const FileRef& file, const ShaderInputs& inputs, Inputs& files) {
    UserSource source;
    source.append(files.read(file), inputs, files);
    return source;
}

FileData shadertoy_text(const ShadertoyPass& pass, Inputs& files) {
    if (!pass.file.empty()) return files.read(pass.file);
    const std::string name = pass.location.pointer.substr(pass.location.pointer.rfind('/') + 1);
    return FileData::of(fmt::format("{}({})", pass.location.origin.of_value().file, name), pass.code);
}

std::string defines_text(const ShaderInputs& inputs) {
    std::string text;
    for (const auto& [name, value, location] : inputs.defines) {
        const auto is_name_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
        if (name.empty() || !std::ranges::all_of(name, is_name_letter) || std::isdigit(name[0]) != 0)
            throw bad_input(location.error("not a name that a macro can have"));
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

gl::GlslText hook_text(const FileRef& file, const std::string& function, const std::string& parameter,
                       const ShaderInputs& inputs, Inputs& files, const gl::Device& device) {
    UserSource source = load_source(file, inputs, files);
    const std::vector<gl::Declaration> declarations = gl::find_declarations(source.body.text());
    if (std::ranges::count(declarations, function, &gl::Declaration::name) == 0)
        throw bad_file(file.path, fmt::format("a {0} hook must define void {0}({1})", function, parameter));
    const bool checks_loops = needs_loop_check(source.body.text(), device);
    source.body.rewrite(gl::with_zeroed_variables(source.body.text()));

    gl::GlslText text;
    text.append(defines_text(inputs));
    if (checks_loops) text.append(fmt::format("#define {} tintype_hook", function));
    text.append(source.body);
    if (checks_loops)
        text.append(fmt::format("#undef {0}\n{1}\nvoid {0}({2}) {{ tintype_hook({3}); tintype_loops_cut(); }}",
                                function, loop_check_function, parameter, parameter.back()));
    return text;
}

bool read_user_shaders(const SceneSnapshot& snapshot, Inputs& files) {
    bool found = false;
    const auto read = [&](const ShaderInputs& inputs, std::initializer_list<const FileRef*> shaders) {
        found = true;
        for (const FileRef* shader : shaders)
            if (!shader->empty()) load_source(*shader, inputs, files);
    };
    std::set<const Material*> seen;
    for (const MeshInstance& instance : snapshot.instances) {
        if (!seen.insert(instance.material.get()).second) continue;
        if (const auto* glsl = instance.material->as<GlslMaterial>())
            read(glsl->inputs,
                 {&glsl->vertex, &glsl->tess_control, &glsl->tess_evaluation, &glsl->geometry, &glsl->fragment});
        if (const Lit* lit = instance.material->lit(); lit != nullptr && lit->hooks)
            read(lit->hooks->inputs, {&lit->hooks->vertex, &lit->hooks->surface});
    }
    for (const auto& [name, compute] : snapshot.scene->compute) read(compute.inputs, {&compute.shader});
    for (const Effect& effect : snapshot.scene->effects) {
        if (const auto* glsl = std::get_if<GlslEffect>(&effect.type)) read(glsl->inputs, {&glsl->fragment});
        const auto* toy = std::get_if<Shadertoy>(&effect.type);
        if (toy == nullptr) continue;
        for (const auto* pass : {&toy->image, &toy->common, &toy->buffers.passes[0], &toy->buffers.passes[1],
                                 &toy->buffers.passes[2], &toy->buffers.passes[3]})
            if (*pass) read(toy->inputs, {&(*pass)->file});
    }
    return found;
}

}  // namespace tintype
