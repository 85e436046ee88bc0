#include "regress/goldens/provenance.hpp"

#include "base/cache.hpp"
#include "base/hash.hpp"
#include "base/json_view.hpp"
#include "base/limits.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "batch/jobs/load.hpp"
#include "glsl/text.hpp"
#include "image/exr.hpp"
#include "image/mark.hpp"
#include "image/png.hpp"
#include "world/import/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace tintype {
namespace {

constexpr int provenance_format = 1;

using Hashes = std::map<std::string, std::string>;

// The relative path to a file far from the scene would reveal the machine's folders, so only its name is kept.
std::string portable_name(const Path& file, const Path& input) {
    const Path folder = absolute_normal(input).parent_path();
    const Path relative = absolute_normal(file).lexically_relative(folder);
    const bool is_near = std::ranges::count(relative, "..") <= 1 && std::distance(folder.begin(), folder.end()) > 3;
    return is_near || is_within(absolute_normal(file), folder) ? relative : file.filename();
}

Json hashes_to_json(const Hashes& hashes) {
    Json::Object members;
    for (const auto& [name, hash] : hashes) members.push_back({name, hash});
    return members;
}

Hashes hashes_from_json(const JsonView& object) {
    Hashes hashes;
    for (const std::string& name : object.keys()) hashes[name] = object[name].string();
    return hashes;
}

// A "TextureFile" comment names the model's image, so it stays.
std::string ply_without_comments(std::string text) {
    for (std::size_t at = text.find("\ncomment"); at < text.find("\nend_header"); at = text.find("\ncomment", at)) {
        const std::size_t length = text.find('\n', at + 1) - at;
        if (lowercase(text.substr(at, length)).find("texturefile") == std::string::npos)
            text.erase(at, length);
        else
            ++at;
    }
    return text;
}

// Empty for a kind of file that has no comments.
std::optional<std::string> compute_hash_without_comments(const Path& file, bool is_document) {
    const std::string extension = extension_of(file);
    if (extension == ".ply") return content_hash(ply_without_comments(read_file(file, limits::scene_bytes)));
    const bool has_hash_comments = extension == ".obj" || extension == ".mtl" || extension == ".cube";
    const bool is_json = is_document || extension == ".gltf";
    if (!is_json && !has_hash_comments &&
        (is_model_file(file) || extension == ".bin" || read_file_start(file, 4096).find('\0') != std::string::npos))
        return std::nullopt;

    std::string text = read_file(file, limits::scene_bytes);
    if (is_json) return canonical_hash(parse_json({.text = std::move(text)}));
    // What is left is GLSL, whose includes may have any extension.
    std::istringstream lines(has_hash_comments ? text : glsl::without_comments(text));
    std::string words;
    for (std::string line; std::getline(lines, line);) {
        std::istringstream in_line(line);
        const std::size_t size_before = words.size();
        for (std::string word; in_line >> word && (!has_hash_comments || word[0] != '#');) words += word + ' ';
        if (words.size() > size_before) words += '\n';
    }
    return content_hash(words);
}

// Cached, because the variants of a scene share its files.
std::optional<std::string> hash_without_comments(const Path& file, const std::string& hash, bool is_document) {
    static Cache<std::optional<std::string>> known({.bytes = 1 << 20, .entries = 4096});
    const std::string key = hash + extension_of(file);
    if (const auto* cached = known.find(key)) return *cached;
    std::optional<std::string> result;
    try {
        result = compute_hash_without_comments(file, is_document);
    } catch (const Failure&) {
        // The file is too large to be worth it, or has been deleted. Its plain hash is used instead.
    }
    known.insert(key, result, key.size());
    return result;
}

std::vector<std::string> differences(Hashes Provenance::*files, const Provenance& golden, const Provenance& run) {
    const Hashes &before = golden.*files, &now = run.*files;
    const auto means_the_same = [&](const std::string& name) {
        return golden.without_comments.contains(name) && run.without_comments.contains(name) &&
               golden.without_comments.at(name) == run.without_comments.at(name);
    };
    std::vector<std::string> names;
    for (const auto& [name, hash] : now) {
        const auto old = before.find(name);
        if (old == before.end() || (old->second != hash && !means_the_same(name)))
            names.push_back(name + (old == before.end() ? " (new)" : ""));
    }
    for (const auto& [name, hash] : before)
        if (!now.contains(name)) names.push_back(name + " (no longer used)");
    return names;
}

}  // namespace

Provenance Provenance::of_platform(const gl::DeviceInfo& device) {
    static const std::string cpu = cpu_kind();
    const std::string overrides = gl::driver_overrides();
    return {.version = TINTYPE_VERSION,
            .driver = device.renderer + ", " + device.version,
            .cpu = cpu.empty() || overrides.empty() ? cpu : cpu + ", " + overrides};
}

void Provenance::add_inputs(const Job& job, const JobScene& loaded, const Inputs& inputs) {
    scene = loaded.hash();
    for (const auto& [path, hash] : inputs.hashes()) {
        const bool is_document = std::ranges::count(loaded.documents, path) > 0;
        const std::string name = portable_name(path, job.input);
        std::string& entry = (is_document ? documents : assets)[name];
        if (entry == hash) continue;
        entry += hash;  // Two distant files may have the same portable name.
        if (const std::optional<std::string> plain = hash_without_comments(path, hash, is_document))
            without_comments[name] += *plain;
        else if (without_comments.contains(name))
            without_comments[name] += hash;
    }
}

bool Provenance::has_same_platform(const Provenance& other) const {
    return !cpu.empty() && cpu == other.cpu && driver == other.driver && version == other.version;
}

std::string Provenance::to_note() const {
    Json note = Json::Object{{"format", provenance_format},
                             {"version", version},
                             {"driver", driver},
                             {"cpu", cpu},
                             {"key", key},
                             {"scene", scene},
                             {"documents", hashes_to_json(documents)},
                             {"assets", hashes_to_json(assets)},
                             {"without_comments", hashes_to_json(without_comments)}};
    Json::Array fingerprints;
    std::ranges::transform(passes, std::back_inserter(fingerprints), &Fingerprint::to_json);
    if (!passes.empty()) note.set("passes", std::move(fingerprints));
    if (!passes.empty()) note.set("samples", samples);
    if (bounds)
        note.set("bounds", Json::Array{bounds->low.x, bounds->low.y, bounds->low.z, bounds->high.x, bounds->high.y,
                                       bounds->high.z});
    note.set("checksum", blank_mark());
    return to_compact_json(note);
}

std::optional<Provenance> Provenance::of_golden(std::string_view file) {
    const std::optional<std::string> note = is_exr(file) ? exr_note(file) : png_note(file);
    return note ? from_note(*note) : std::nullopt;
}

std::optional<Provenance> Provenance::from_note(const std::string& note) {
    try {
        const Json json = parse_json({.text = note});
        const JsonView root(json);
        if (root["format"].count() != provenance_format) return std::nullopt;
        auto passes = vector_of(root["passes"].items(), Fingerprint::from_json);
        const auto corner = [box = root["bounds"]](std::size_t first) {
            return glm::dvec3(box[first].number(), box[first + 1].number(), box[first + 2].number());
        };
        return Provenance{root["version"].string(),
                          root["driver"].string(),
                          root["cpu"].string(""),
                          root["scene"].string(),
                          hashes_from_json(root["documents"]),
                          hashes_from_json(root["assets"]),
                          hashes_from_json(root["without_comments"]),
                          std::move(passes),
                          root["bounds"] ? std::optional(Bounds{corner(0), corner(3)}) : std::nullopt,
                          root["key"].string(""),
                          int(root["samples"].count(1) & 0xFFFF)};
    } catch (const Failure&) {
        return std::nullopt;
    }
}

std::string explain_change(const std::optional<Provenance>& golden, const Provenance& now) {
    if (!golden) return "the golden does not say what it was made from";
    std::vector<std::string> changed;
    const std::vector<std::string> assets = differences(&Provenance::assets, *golden, now);
    // A bare shader's scene is made from the shader, and changes with it.
    const bool follows_shader = now.documents.empty() && std::ranges::any_of(assets, is_shader_file);
    if (golden->scene != now.scene && !follows_shader) {
        const std::vector<std::string> documents = differences(&Provenance::documents, *golden, now);
        changed.push_back("the scene (" + (documents.empty() ? "by the command line" : join(documents, ", ")) + ')');
    }
    std::ranges::copy(assets, std::back_inserter(changed));

    std::string text = changed.empty() ? "same inputs" : "inputs changed: " + join(changed, ", ");
    const char* separator = changed.empty() ? ", " : "; also ";
    if (golden->driver != now.driver)
        text += fmt::format("{}another driver: was {}, now {}", separator, golden->driver, now.driver);
    if (golden->version != now.version)
        text += fmt::format("{}another tintype: was {}, now {}", separator, golden->version, now.version);
    if (!golden->cpu.empty() && golden->cpu != now.cpu)
        text += fmt::format("{}another kind of CPU: was {}, now {}", separator, golden->cpu, now.cpu);
    if (text != "same inputs") return text;
    // Of the hashes of a scene's values, only the key depends on their order.
    if (golden->key != now.key && golden->documents != now.documents)
        return "inputs changed: the order of the scene's keys";
    return "same inputs, driver, tintype and kind of CPU: was the golden edited?";
}

}  // namespace tintype
