#include "scene/hosts/libretro_preset.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace tintype {
namespace {

// A value is in quotes, or else ends at white space or a comment.
std::string first_value(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    if (text.starts_with('"')) return std::string(text.substr(1, text.find('"', 1) - 1));
    return std::string(text.substr(0, text.find_first_of(" \t#")));
}

Path path_beside(const std::string& preset, const std::string& name) {
    const Path path = Path(preset).parent_path() / replace_all(name, "\\", "/");
    return file_exists(path.lexically_normal()) && resolved(path.lexically_normal()) == resolved(path)
               ? path.lexically_normal()
               : path;
}

}  // namespace

void LibretroPreset::read(const Path& path, Inputs& files, int depth) {
    if (depth == 0) name_ = path;
    const std::string_view bytes = files.read(path).bytes;
    if (bytes.find('\0') != std::string_view::npos) throw bad_file(path, "a preset must be text, saved as UTF-8");
    std::vector<Entry> references;
    int number = 0;
    for (const std::string& line :
         split(replace_all(replace_all(std::string(without_byte_order_mark(bytes)), "\r\n", "\n"), "\r", "\n"), '\n')) {
        const FilePosition where{path, ++number};
        const std::size_t equals = line.find('=');
        for (const std::string_view directive : {"#reference ", "#include "})
            if (line.starts_with(directive))
                references.push_back({first_value(std::string_view(line).substr(directive.size())), where});
        // As in RetroArch, the first line with a key counts.
        if (equals != std::string::npos && equals < line.find('#'))
            entries_.try_emplace(first_value(std::string_view(line).substr(0, equals)),
                                 Entry{first_value(std::string_view(line).substr(equals + 1)), where});
    }
    for (const auto& [name, where] : references) {
        if (++files_read_ > limits::extends_depth)
            throw bad_input({.where = where,
                             .message = fmt::format(
                                 "the presets refer to each other in a cycle, or to more than the limit of {} files",
                                 limits::extends_depth)});
        const Path other = path_beside(path, name);
        if (!file_exists(other))
            throw bad_input({.where = where, .message = "cannot find the preset " + in_quotes(other.string())});
        read(other, files, depth + 1);
    }
}

std::string LibretroPreset::text(const std::string& key, const std::string& otherwise) const {
    return has(key) ? entries_.at(key).value : otherwise;
}

bool LibretroPreset::flag(const std::string& key, bool otherwise) const {
    const std::string value = text(key);
    return value == "true" || value == "1" || (otherwise && value != "false" && value != "0");
}

// RetroArch reads as much of a number as it can, so presets have such values as "1.0f" and "0.5,".
double LibretroPreset::number(const std::string& key, double otherwise) const {
    const std::string value = text(key);
    if (value.empty()) return otherwise;
    char* end = nullptr;
    const double parsed = std::strtod(value.c_str(), &end);
    if (end == value.c_str() || !std::isfinite(parsed)) throw error(key, "expected a number, not " + in_quotes(value));
    return parsed;
}

Path LibretroPreset::file(const std::string& key) const {
    if (text(key).empty()) throw error(key, "the preset lacks this key");
    const Entry& entry = entries_.at(key);
    Path path = entry.where.file.empty() ? Path(entry.value) : path_beside(entry.where.file, entry.value);
    if (!file_exists(path)) throw error(key, "cannot find " + in_quotes(path.string()));
    return path;
}

Failure LibretroPreset::error(const std::string& key, std::string message, std::string hint) const {
    return bad_input({.where = has(key) ? entries_.at(key).where : FilePosition{name_},
                      .message = key + ": " + std::move(message),
                      .hint = std::move(hint)});
}

}  // namespace tintype
