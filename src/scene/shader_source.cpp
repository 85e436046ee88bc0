#include "scene/shader_source.hpp"

#include "base/slots.hpp"
#include "base/text.hpp"
#include "glsl/spirv.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

Slot part_slot(const std::function<ShaderPart&()>& add) {
    const form::File file{[add](const FileRef& path) {
        add() = {.file = path, .location = {path.origin, path.pointer}};
    }};
    return slot::either({{file}, {form::Record{"inline code", [add](Fields& fields) { add().describe(fields); }}}});
}

std::optional<FileData> find_include(const std::string& name, const FileData& from, const std::vector<Path>& folders,
                                     Inputs& files) {
    if (from.name.starts_with("<tintype>")) return glsl::built_in_shader(name);
    const Path relative = replace_all(name, "\\", "/");
    std::vector<Path> candidates{Path(from.name).parent_path() / relative};
    for (const Path& folder : folders) candidates.push_back(folder / relative.relative_path());
    for (const Path& candidate : candidates)
        if (file_exists(candidate)) return files.read(candidate);
    return name.starts_with("tintype/") ? glsl::built_in_shader("lib/" + name.substr(8)) : std::nullopt;
}

// Code in a scene is named after the scene and its own place in it, such as "scene.json(passes.0.fragment)".
FileData contents_of(const ShaderPart& part, Inputs& files) {
    if (!part.file.empty()) return files.read(part.file);
    const std::string& pointer = part.location.pointer;
    return FileData::of(fmt::format("{}({})", part.location.origin.of_value().file,
                                    replace_all(pointer.substr(pointer.starts_with('/') ? 1 : 0), "/", ".")),
                        part.code);
}

// Code that a host's translation adds has no place in a scene file.
bool is_generated(const ShaderPart& part) {
    const auto& source = part.location.origin.source;
    return part.file.empty() && (!source || !source->has_lines || !part.location.pointer.starts_with('/'));
}

}  // namespace

void ShaderPart::describe(Fields& f) {
    f.keep_location(location);
    f.add("code", slot::text(code), "GLSL source, in place of a file.").required();
}

Slot source_slot(ShaderSource& target) {
    const auto add = [&target]() -> ShaderPart& { return target.emplace_back(); };
    Slot slot = part_slot(add);
    std::get<form::Either>(slot.form).forms.push_back({form::List{[add] { return part_slot(add); }}});
    return slot;
}

ShaderText read_shader(const ShaderSource& source, const std::vector<Path>& include_paths, Inputs& files) {
    ShaderText text;
    for (const ShaderPart& part : source) {
        const FileData file = contents_of(part, files);
        if (!part.file.empty() || text.name.empty()) text.name = file.name;
        if (glsl::is_spirv(file.bytes)) {
            if (source.size() > 1) part.location.fail("SPIR-V cannot be joined with other source");
            text.spirv = file;
            break;
        }
        if (extension_of(part.file.path) == ".spv")
            throw bad_file(file.name, "not valid SPIR-V: the file does not start with its magic number");
        if (file.bytes.find('\0') != std::string_view::npos)
            throw bad_file(file.name, "a shader must be text, saved as UTF-8");
        if (text.version.empty()) text.version = glsl::stated_version(file.bytes);
        text.body.append_file(
            file,
            [&](const std::string& name, const FileData& from) {
                return find_include(name, from, include_paths, files);
            },
            is_generated(part));
    }
    return text;
}

}  // namespace tintype
