#include "regress/provenance.hpp"

#include "base/json_view.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

constexpr int provenance_format = 1;

using Hashes = std::map<std::string, std::string>;

// The way to a file far from the scene would tell of the machine's folders, so only its name is kept.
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

std::vector<std::string> differences(const Hashes& before, const Hashes& now) {
    std::vector<std::string> names;
    for (const auto& [name, hash] : now) {
        const auto old = before.find(name);
        if (old == before.end() || old->second != hash) names.push_back(name + (old == before.end() ? " (new)" : ""));
    }
    for (const auto& [name, hash] : before)
        if (!now.contains(name)) names.push_back(name + " (no longer used)");
    return names;
}

}  // namespace

Provenance Provenance::of(const Job& job, const JobScene& scene, const Inputs& inputs, std::string driver) {
    Provenance provenance{.version = TINTYPE_VERSION, .driver = std::move(driver), .scene = scene.hash()};
    for (const auto& [path, hash] : inputs.hashes()) {
        Hashes& hashes = std::ranges::count(scene.documents, path) > 0 ? provenance.documents : provenance.assets;
        std::string& entry = hashes[portable_name(path, job.input)];
        if (entry != hash) entry += hash;  // Two far files may share a name.
    }
    return provenance;
}

std::string Provenance::to_note() const {
    return to_compact_json(Json::Object{{"format", provenance_format},
                                        {"version", version},
                                        {"driver", driver},
                                        {"scene", scene},
                                        {"documents", hashes_to_json(documents)},
                                        {"assets", hashes_to_json(assets)}});
}

std::optional<Provenance> Provenance::from_note(const std::string& note) {
    try {
        const Json json = parse_json({.text = note});
        const JsonView root(json);
        if (root["format"].count() != provenance_format) return std::nullopt;
        return Provenance{root["version"].string(), root["driver"].string(), root["scene"].string(),
                          hashes_from_json(root["documents"]), hashes_from_json(root["assets"])};
    } catch (const Failure&) {
        return std::nullopt;
    }
}

std::string explain_change(const std::optional<Provenance>& golden, const Provenance& now) {
    if (!golden) return "the golden does not say what it was made from";
    std::vector<std::string> changed;
    if (golden->scene != now.scene) {
        const std::vector<std::string> documents = differences(golden->documents, now.documents);
        changed.push_back("the scene (" + (documents.empty() ? "by the command line" : join(documents, ", ")) + ')');
    }
    std::ranges::move(differences(golden->assets, now.assets), std::back_inserter(changed));

    std::string text = changed.empty() ? "same inputs" : "inputs changed: " + join(changed, ", ");
    const char* joint = changed.empty() ? ", " : "; also ";
    if (golden->driver != now.driver)
        text += fmt::format("{}another driver: was {}, now {}", joint, golden->driver, now.driver);
    if (golden->version != now.version)
        text += fmt::format("{}another tintype: was {}, now {}", joint, golden->version, now.version);
    return text == "same inputs"
               ? "same inputs, driver and tintype: was the golden edited, or drawn on another kind of CPU?"
               : text;
}

}  // namespace tintype
