#include "batch/outputs/pass_dump.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/exr.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

constexpr const char* list_name = ".tintype-dump";
constexpr std::string_view dump_note = "a target";

// Faces and layers lie beneath each other.
std::string encode_level(const StoredTexture& stored, int level) {
    const glm::ivec3 size = stored.spec().size_at(level);
    const auto stacked = [&]<class Texel>(Texel) {
        Raster<Texel> all(size.x, size.y * size.z);
        for (int layer = 0; layer < size.z; ++layer)
            std::ranges::transform(stored.read_upright(level, layer).pixels(), all.row(layer * size.y),
                                   [](const glm::dvec4& texel) { return Texel(texel); });
        return all;
    };
    return gl::traits_of(stored.spec().format).kind == gl::TexelKind::unsigned_integer
               ? encode_exr(stacked(glm::uvec4()), dump_note)
               : encode_exr(stacked(glm::vec4()), 4, dump_note);
}

}  // namespace

void PassDump::add(const std::string& name, const std::string& extension, std::string bytes) {
    bytes_ += bytes.size();
    if (bytes_ > limits::dump_bytes)
        throw bad_usage(fmt::format("--dump would write more than the limit of {} MiB", limits::dump_bytes >> 20),
                        "give a smaller --size");
    std::string stem = name;
    std::ranges::replace_if(
        stem, [](unsigned char c) { return c < ' ' || c == '/' || c == '\\' || c == ':'; }, '-');
    while (!names_.insert(stem + extension).second) stem += '-';
    if (extension == ".bin") list_ += content_hash(bytes) + ' ' + stem + extension + '\n';
    files_.push_back({folder_ / (stem + extension), std::move(bytes)});
}

void PassDump::after_pass(const PassResult& result) {
    if ((result.is_start && !result.runs_once) || !passes_.insert(result.name).second) return;
    const auto name_of = [&](const std::string& key) {
        return result.name + '.' + key.substr(key.starts_with('@') ? 1 : 0);
    };
    for (const auto& [key, stored] : result.outputs.textures)
        for (int level = 0; level < stored.spec().levels; ++level)
            add(replace_all(name_of(key), "image depth", "image-depth") +
                    (level > 0 ? fmt::format(".level{}", level) : ""),
                ".exr", encode_level(stored, level));
    for (const auto& [key, stored] : result.outputs.buffers) {
        std::string bytes(stored.buffer.bytes(), '\0');
        stored.buffer.read(std::as_writable_bytes(std::span(bytes)));
        add(name_of(key), ".bin", std::move(bytes));
    }
}

void PassDump::after_built_in(const std::string& name, const ImageF& picture, bool) {
    if (passes_.insert(name).second) add(name + ".image", ".exr", encode_exr(picture, 4, dump_note));
}

std::vector<OutputFile> PassDump::take_files() {
    if (!list_.empty()) files_.push_back({folder_ / list_name, list_});
    return std::move(files_);
}

bool PassDump::has_written(const Path& file) {
    const Path list = file.parent_path() / list_name;
    if (file == list) return true;
    if (extension_of(file) != ".bin" || !file_exists(list)) return false;
    const std::string line = content_hash(read_file(file, limits::asset_bytes)) + ' ' + file.filename().string() + '\n';
    return read_file(list, limits::scene_bytes).find(line) != std::string::npos;
}

}  // namespace tintype
