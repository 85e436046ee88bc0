#include "render/shader_options.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "gl/glsl_scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

// Renames what the hook declares and the built-in text has too, such as its own PI or saturate().
void append_hook(gl::GlslText& text, gl::GlslText hook) {
    std::set<std::string> taken;
    for (const gl::Declaration& declaration : gl::find_declarations(text.text()))
        if (!declaration.is_member) taken.insert(declaration.name);
    for (const char* entry_point : {"vertex", "surface"}) taken.erase(entry_point);
    for (const gl::Declaration& declaration : gl::find_declarations(hook.text()))
        if (!declaration.is_member && taken.erase(declaration.name) > 0)
            hook.rewrite(
                gl::replace_word(hook.text(), declaration.name, std::string(renamed_prefix) + declaration.name));
    text.append(hook);
}

}  // namespace

ShaderOptions& ShaderOptions::define(std::string_view name, std::string_view value) {
    defines_.append("#define ").append(name).append(" ").append(value).append("\n");
    return *this;
}

ShaderOptions& ShaderOptions::generate(const std::string& slot, std::string_view text) {
    generated_["generated/" + slot].append(text).append("\n");
    return *this;
}

ShaderOptions& ShaderOptions::include(const std::string& slot, std::string_view file) {
    return generate(slot, fmt::format("#include \"{}\"", file));
}

ShaderOptions& ShaderOptions::hook(gl::Stage stage, std::shared_ptr<const gl::GlslText> text) {
    generate("hook_hashes", content_hash(text->text()));
    hooks_[stage] = std::move(text);
    return *this;
}

std::vector<const gl::Bindings*> bindings_of(const ShaderOptionList& all_options) {
    std::vector<const gl::Bindings*> bindings;
    for (const ShaderOptions* options : all_options) bindings.push_back(&options->bindings);
    return bindings;
}

gl::GlslText ProgramCache::assemble(gl::Stage stage, const std::string& file, const ShaderOptionList& all_options) {
    const auto resolve = [&](const std::string& name, const FileData&) -> std::optional<FileData> {
        if (!name.starts_with("generated/")) return gl::built_in_shader(name);
        std::string text;
        for (const ShaderOptions* options : all_options)
            if (const auto found = options->generated_.find(name); found != options->generated_.end())
                text += found->second;
        return FileData::of(name, std::move(text));
    };
    gl::GlslText text;
    text.append("#version 450 core\n#define STAGE_" + uppercase(gl::stage_name(stage)));
    for (const ShaderOptions* options : all_options) text.append(options->defines_);
    text.append_file(gl::built_in_shader(file).value(), resolve);
    for (const ShaderOptions* options : all_options)
        if (options->hooks_.contains(stage)) append_hook(text, *options->hooks_.at(stage));
    return text;
}

const gl::Program& ProgramCache::get(gl::Device& device, const StageFiles& files, const ShaderOptionList& all_options) {
    std::string key;
    for (const auto& [stage, file] : files) key += file;
    for (const ShaderOptions* options : all_options) {
        key += options->defines_;
        for (const auto& [slot, text] : options->generated_) key.append(slot).append(text);
    }
    gl::ProgramPtr& program = programs_[key];
    if (!program) {
        gl::ProgramText text;
        for (const auto& [stage, file] : files) text[stage] = assemble(stage, file, all_options);
        program = device.program(text);
    }
    return *program;
}

}  // namespace tintype
