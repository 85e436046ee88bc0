#include "batch/outputs/pass_dump.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/exr.hpp"
#include "image/mark.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

std::string encode_level(const StoredTexture& stored, int level) {
    return gl::traits_of(stored.spec().format).kind == gl::TexelKind::unsigned_integer
               ? encode_exr(all_layers<glm::uvec4>(stored, level), blank_mark())
               : encode_exr(all_layers<glm::vec4>(stored, level), 4, blank_mark());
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
    files_.push_back({folder_ / (stem + extension), std::move(bytes), extension == ".bin"});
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
    if (passes_.insert(name).second) add(name + ".image", ".exr", encode_exr(picture, 4, blank_mark()));
}

}  // namespace tintype
