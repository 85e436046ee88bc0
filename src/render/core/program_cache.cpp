#include "render/core/program_cache.hpp"

#include "base/text.hpp"
#include "glsl/defined_results.hpp"
#include "glsl/scan.hpp"

#include <set>

namespace tintype {
namespace {

// A hook may declare a name that the built-in text has too, such as PI or saturate(). The hook's one is renamed.
void append_hook(glsl::Text& text, glsl::Text hook) {
    std::set<std::string> taken;
    for (const glsl::Declaration& declaration : glsl::find_declarations(text.text()))
        if (!declaration.is_member()) taken.insert(declaration.name);
    for (const char* entry_point : {"vertex", "surface"}) taken.erase(entry_point);
    for (const glsl::Declaration& declaration : glsl::find_declarations(hook.text()))
        if (!declaration.is_member() && taken.erase(declaration.name) > 0)
            hook.rewrite(
                glsl::replace_word(hook.text(), declaration.name, std::string(renamed_prefix) + declaration.name));
    text.append(glsl::defining_functions(hook.text(), "450"));
    text.append(hook);
}

}  // namespace

glsl::Text ProgramCache::assemble(gl::Stage stage, const std::string& file, const ShaderOptionList& all_options) {
    const auto resolve = [&](const std::string& name, const FileData&) -> std::optional<FileData> {
        if (!name.starts_with(generated_folder)) return glsl::built_in_shader(name);
        std::string text;
        for (const ShaderOptions* options : all_options)
            if (const auto found = options->generated_.find(name.substr(generated_folder.size()));
                found != options->generated_.end())
                text += found->second;
        return FileData::of(name, std::move(text));
    };
    glsl::Text text;
    text.append("#version 450 core\n// A built-in program of tintype.\n#define STAGE_" +
                uppercase(glsl::stage_name(stage)));
    for (const ShaderOptions* options : all_options) text.append(options->defines_);
    text.append_file(glsl::built_in_shader(file).value(), resolve);
    for (const ShaderOptions* options : all_options)
        if (options->hooks_.contains(stage)) {
            append_hook(text, *options->hooks_.at(stage));
            break;
        }
    return text;
}

const gl::Program& ProgramCache::get(gl::Device& device, const StageFiles& files, const ShaderOptionList& all_options,
                                     const gl::LinkOptions& link) {
    std::string key = join(link.captured, " ");
    for (const auto& [stage, file] : files) key += file;
    for (const ShaderOptions* options : all_options) {
        key.append(options->defines_).append(options->hook_hashes_);
        for (const auto& [name, text] : options->generated_) key.append(name).append(text);
    }
    gl::ProgramPtr& program = programs_[key];
    const auto make_text = [&] {
        gl::ProgramText text;
        for (const auto& [stage, file] : files) text[stage] = assemble(stage, file, all_options);
        return text;
    };
    if (!program) program = device.program(key, link, make_text);
    return *program;
}

}  // namespace tintype
