#include "batch/load.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "gl/glsl_text.hpp"
#include "scene/read_scene.hpp"
#include "scene/reader.hpp"
#include "world/import/import.hpp"

#include <algorithm>
#include <regex>
#include <set>

namespace tintype {
namespace {

void sort_keys(Json& value) {
    if (Json::Array* items = value.array()) std::ranges::for_each(*items, sort_keys);
    if (Json::Object* members = value.object()) {
        std::ranges::sort(*members, {}, &Json::Member::key);
        for (Json::Member& member : *members) sort_keys(member.value);
    }
}

// Replaces the strings that name files. They are known by where they were written.
void rewrite_paths(Json& json, const std::vector<FileRef>& files,
                   const std::function<std::string(const Path&)>& rewrite) {
    std::map<std::string, Path> by_pointer;
    for (const FileRef& file : files) by_pointer[file.pointer] = file.path;
    const std::function<void(Json&, const std::string&)> visit = [&](Json& value, const std::string& pointer) {
        const auto next = by_pointer.lower_bound(pointer);
        if (next == by_pointer.end() || !next->first.starts_with(pointer)) return;
        if (next->first == pointer) value = rewrite(next->second);
        if (Json::Array* items = value.array())
            for (std::size_t i = 0; i < items->size(); ++i) visit((*items)[i], child_pointer(pointer, i));
        if (Json::Object* members = value.object())
            for (auto& [key, member] : *members) visit(member, child_pointer(pointer, key));
    };
    visit(json, "");
}

bool is_shader_file(const Path& path) {
    const std::string extension = extension_of(path);
    return extension == ".frag" || extension == ".fs" || extension == ".glsl";
}

bool is_shadertoy_file(const Path& path) {
    const std::string code = gl::without_comments(read_file(path, limits::scene_bytes));
    return code.find("mainImage") != std::string::npos &&
           !std::regex_search(code, std::regex(R"(\bvoid\s{1,80}main\b)"));
}

// A value of the wrong type is left for the reader to report.
void move_to_frame(Json& scene, int frame, const Sequence& sequence) {
    const auto number_at = [&](const char* key, double otherwise) {
        const Json* value = scene.find(key);
        return value == nullptr ? otherwise : value->number() != nullptr ? *value->number() : std::nan("");
    };
    const double time = number_at("time", 0) + frame / number_at("fps", Scene().fps);
    if (sequence.advances_time && std::isfinite(time))
        apply_change(scene, {"/time", from_command_line(time, "--frames")});
    if (sequence.turntable > 0)
        apply_change(scene,
                     {"/camera/turn",
                      from_command_line(360.0 * (frame % sequence.turntable) / sequence.turntable, "--turntable")});
}

}  // namespace

bool is_scene_file(const Path& path) {
    return extension_of(path) == ".json" || extension_of(path) == ".jsonc";
}

bool is_input_file(const Path& path) {
    return is_scene_file(path) || is_model_file(path) || is_shader_file(path);
}

Document open_document(const Path& input, const SceneOptions& options, Inputs& inputs) {
    if (input == "-") return load_document(Source{.name = "<stdin>", .text = options.standard_input}, inputs);
    if (is_scene_file(input)) return load_document(input, inputs);
    if (!is_input_file(input)) {
        read_file_start(input, 0);  // A missing file is the likelier fault.
        throw bad_file(input, "not a kind of input that tintype knows",
                       "give a scene (.json), a shader (.frag, .fs, .glsl) or a model (" +
                           join(model_extensions(), ", ") + ")");
    }
    Document pattern =
        options.template_scene.empty() ? Document{Json::Object{}} : load_document(options.template_scene, inputs);
    if (is_shader_file(input)) return document_for_shader(input, is_shadertoy_file(input), std::move(pattern));
    return document_for_model(input, std::move(pattern));
}

JobScene load_scene(const Job& job, const SceneOptions& options, Inputs& inputs) {
    Document document = open_document(job.input, options, inputs);
    const std::vector<std::string> variants = variant_names(document.json);
    if (!job.variant.empty() && std::ranges::count(variants, job.variant) == 0)
        throw bad_file(job.input, "the variant " + in_quotes(job.variant) + " has gone since the run began");

    JobScene scene{customize(document.json, job.variant, options.changes, document.errors), {}, {}, {}};
    if (is_model_file(job.input)) settle_default_tonemap(scene.json, job.input, options.wants_linear_light);
    if (job.frame) move_to_frame(scene.json, *job.frame, options.sequence);
    for (const auto& [path, hash] : inputs.hashes()) scene.documents.push_back(path);
    SceneReading reading = read_scene(scene.json);
    Diagnostics& errors = document.errors;
    std::ranges::move(reading.errors, std::back_inserter(errors));
    for (const FileRef& file : reading.files) {
        try {
            if (errors.size() < Reader::most_errors) inputs.read(file);
        } catch (const Failure& failure) {
            errors.push_back(failure.diagnostics().front());
        }
    }
    throw_if_any(std::move(errors));
    scene.files = std::move(reading.files);
    scene.folders = std::move(reading.folders);
    scene.json.erase("variants");
    return scene;
}

std::string JobScene::hash() const {
    Json plain = json;
    rewrite_paths(plain, files, [](const Path& path) { return path.filename(); });
    for (const char* key : {"$schema", "version", "test"}) plain.erase(key);
    sort_keys(plain);
    return content_hash(to_compact_json(plain));
}

Json JobScene::standalone(const Path& folder) const {
    Json plain = json;
    for (const std::vector<FileRef>* paths : {&files, &folders})
        rewrite_paths(plain, *paths, [&](const Path& path) {
            return (folder.empty() ? path : resolved(path).lexically_relative(resolved(folder))).string();
        });
    return plain;
}

std::string fingerprint(const JobScene& scene, const Inputs& inputs) {
    std::set<std::string> parts;
    for (const FileRef& file : scene.files)
        parts.insert(file.pointer + inputs.hashes().at(std::filesystem::absolute(file.path)));
    for (const auto& [path, hash] : inputs.hashes())
        if (std::ranges::count(scene.documents, path) == 0) parts.insert(path.filename().string() + hash);
    return content_hash(TINTYPE_VERSION + scene.hash() + join({parts.begin(), parts.end()}, "\n"));
}

}  // namespace tintype
