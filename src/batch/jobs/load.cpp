#include "batch/jobs/load.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/decode.hpp"
#include "image/formats.hpp"
#include "image/orientation.hpp"
#include "scene/format/animation.hpp"
#include "scene/format/bare_input.hpp"
#include "scene/format/read_scene.hpp"
#include "scene/format/reader.hpp"
#include "world/import/import.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace tintype {
namespace {

constexpr std::array shader_extensions{".frag", ".fs", ".glsl", ".glslp", ".vert", ".vs", ".spv"};

void sort_keys(Json& value) {
    if (Json::Array* items = value.array()) std::ranges::for_each(*items, sort_keys);
    if (Json::Object* members = value.object()) {
        std::ranges::sort(*members, {}, &Json::Member::key);
        for (Json::Member& member : *members) sort_keys(member.value);
    }
}

// Rewrites the strings that name files, which it finds by their JSON pointers.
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

Json without_folders(const JobScene& scene) {
    Json plain = scene.json;
    rewrite_paths(plain, scene.files, [](const Path& path) { return path.filename(); });
    return plain;
}

std::string hash_of_drawn_keys(Json scene) {
    if (scene.object() != nullptr)
        for (const char* key : {"$schema", "version", "test"}) scene.erase(key);
    return content_hash(to_compact_json(scene));
}

// A job keeps all of its files in memory. One that is too large by itself is reported when it is read.
void check_total_size(const std::vector<FileRef>& files) {
    std::set<Path> seen;
    std::uint64_t total = 0;
    for (const FileRef& file : files) {
        std::error_code error;
        const std::uint64_t size = seen.insert(file.path).second ? std::filesystem::file_size(file.path, error) : 0;
        if (!error && size <= limits::asset_bytes) total += size;
        if (total > limits::job_file_bytes)
            throw bad_input(SourceLocation{file.origin, file.pointer}.error(
                fmt::format("with this file, the scene's files are larger than the limit of {} GiB",
                            limits::job_file_bytes >> 30)));
    }
}

// A shader's scene depends on the image's size and on other values that the job changes, so each job translates it.
Document translated(const Document& scene_template, const Job& job, Inputs& inputs, Diagnostics& warnings) {
    const SceneOptions& options = *job.options;
    std::vector<HostImage> images;
    for (const Path& path : options.images) {
        const FileData& file = inputs.read(path);
        images.push_back({path, upright_size(file.bytes, file.name)});
    }
    Diagnostics later;  // A change may point into what the translation adds.
    const Json known = apply_overrides(scene_template, job.variant, options.changes, later);
    HostInput input(job.input, known, std::move(images), inputs);
    input.model = job.model;
    Document document = document_for_shader(input, scene_template);
    if (input.has_more_images() && job.folder.empty())
        warnings.push_back(warning_at({job.input}, "the shader reads fewer images than --input gives"));
    return document;
}

// A value of the wrong type is left for the reader to report.
std::optional<RunTimes> move_to_frame(Json& scene, int frame, const Sequence& sequence) {
    const auto number_at = [&](const char* key, double otherwise) {
        const Json* value = scene.find(key);
        return value == nullptr ? otherwise : value->number() != nullptr ? *value->number() : std::nan("");
    };
    const auto time_of = [start = number_at("time", 0), fps = number_at("fps", Scene().fps)](int number) {
        return start + number / fps;
    };
    const bool advances = sequence.advances_time && std::isfinite(time_of(frame));
    if (advances) apply_change(scene, {"/time", from_command_line(time_of(frame), "--frames")});
    if (sequence.turntable > 0)
        apply_change(scene,
                     {"/camera/turn",
                      from_command_line(360.0 * (frame % sequence.turntable) / sequence.turntable, "--turntable")});
    if (!advances) return std::nullopt;
    return RunTimes{time_of(sequence.first), time_of(sequence.first + sequence.count - 1), sequence.count};
}

void move_to_view(Json& scene, const std::string& view, const std::vector<std::string>& all_views) {
    apply_change(scene, {"/camera/view", from_command_line(view, "--views")});
    apply_change(scene, {"/camera/same_scale_as", from_command_line(json_array(all_views), "--views")});
    const Json& camera = *scene.find("camera");
    const Json* type = camera.find("type");
    if ((type == nullptr || *type == Json(Perspective::type_name)) && camera.find("fov") == nullptr)
        apply_change(scene, {"/camera/fov", from_command_line(fov_of_views, "--views")});
}

}  // namespace

bool is_scene_file(const Path& path) {
    return extension_of(path) == ".json" || extension_of(path) == ".jsonc";
}

bool is_shader_file(const Path& path) {
    const std::string extension = extension_of(path);
    return std::ranges::count(shader_extensions, extension) > 0;
}

bool is_input_file(const Path& path) {
    return is_scene_file(path) || is_model_file(path) || is_shader_file(path);
}

bool is_image_file(const Path& path) {
    const std::string extension = extension_of(path);
    return std::ranges::count(image_extensions, extension) +
               std::ranges::count(unsupported_image_extensions, extension) >
           0;
}

Document open_document(const Path& input, const SceneOptions& options, Inputs& inputs) {
    if (input == "-") return load_document(Source{.name = "<stdin>", .text = options.standard_input}, inputs);
    if (is_scene_file(input)) return load_document(input, inputs);
    if (!is_input_file(input)) {
        read_file_start(input, 0);  // Throws if the file is missing, which is the likelier mistake.
        throw bad_file(input, "not a kind of input that tintype knows",
                       "give a scene (.json), a shader (" +
                           join({shader_extensions.begin(), shader_extensions.end()}, ", ") + ") or a model (" +
                           join(model_extensions(), ", ") + ")");
    }
    Document scene_template =
        options.template_scene.empty() ? Document{Json::Object{}} : load_document(options.template_scene, inputs);
    return is_shader_file(input) ? scene_template : document_for_model(input, std::move(scene_template));
}

const Document& DocumentCache::open(const Path& input, const SceneOptions& options, Inputs& inputs) {
    if (input_ != input || template_ != options.template_scene) {
        document_ = open_document(input, options, inputs);
        hashes_ = inputs.hashes();
        input_ = input;
        template_ = options.template_scene;
    }
    for (const auto& [path, hash] : hashes_) inputs.record(path, hash);
    return document_;
}

ParsedScene read_job_scene(const Job& job, DocumentCache& documents, Inputs& inputs, JobScene& result) {
    const SceneOptions& options = *job.options;
    Json& json = result.json;
    const Document& opened = documents.open(job.input, options, inputs);
    if (!job.variant.empty() && !opened.variants.contains(job.variant))
        throw bad_file(job.input, "the variant " + in_quotes(job.variant) + " has gone since the run began");
    Diagnostics warnings;
    const std::optional<Document> of_shader =
        is_shader_file(job.input) ? std::optional(translated(opened, job, inputs, warnings)) : std::nullopt;
    const Document& document = of_shader ? *of_shader : opened;

    Diagnostics errors = document.errors;
    json = apply_overrides(document, job.variant, options.changes, errors, options.wants_linear_light);
    if (!job.view.empty()) move_to_view(json, job.view, options.views);
    if (job.frame) result.run = move_to_frame(json, *job.frame, options.sequence);
    if (!options.project->entries_for({job.name, job.full_name()}).empty())
        json.set("test", options.project->test_block({job.name, job.full_name()}, json.find("test")));

    ParsedScene parsed = read_scene(json);
    parsed.errors.insert(parsed.errors.begin(), errors.begin(), errors.end());
    if (!parsed.errors.empty()) return parsed;
    json.erase("variants");
    if (!parsed.scene.animation.empty()) parsed.warnings = check_targets(json, parsed.scene.animation, parsed.errors);
    std::ranges::move(warnings, std::back_inserter(parsed.warnings));
    std::ranges::move(unused_materials(document, json), std::back_inserter(parsed.warnings));
    return parsed;
}

JobScene load_scene(const Job& job, DocumentCache& documents, Inputs& inputs) {
    JobScene scene;
    documents.open(job.input, *job.options, inputs);
    for (const auto& [path, hash] : inputs.hashes()) scene.documents.push_back(path);
    ParsedScene parsed = read_job_scene(job, documents, inputs, scene);

    check_total_size(parsed.files);
    for (const FileRef& file : parsed.files) {
        try {
            // A mask does not change the image, so only a test reads it.
            if (parsed.errors.size() < Reader::max_errors && file.pointer != "/test/mask") inputs.read(file);
        } catch (const Failure& failure) {
            parsed.errors.push_back(failure.diagnostics().front());
        }
    }
    throw_if_any(std::move(parsed.errors));
    scene.scene = std::make_shared<const Scene>(std::move(parsed.scene));
    scene.warnings = std::move(parsed.warnings);
    scene.files = std::move(parsed.files);
    scene.folders = std::move(parsed.folders);
    return scene;
}

ModelAccess model_access(const Job& job) {
    return {.asset_roots = job.options->asset_roots,
            .input = job.model.empty() ? job.input : job.model,
            .input_folder = job.folder,
            .model_folders = job.model_folders,
            .may_lack_materials = job.options->may_lack_materials};
}

std::string canonical_hash(Json scene) {
    sort_keys(scene);
    return hash_of_drawn_keys(std::move(scene));
}

std::string JobScene::hash() const {
    return canonical_hash(without_folders(*this));
}

Json JobScene::relocated_json(const Path& folder) const {
    Json plain = json;
    for (const std::vector<FileRef>* paths : {&files, &folders})
        rewrite_paths(plain, *paths, [&](const Path& path) {
            return (folder.empty() ? path : resolved(path).lexically_relative(resolved(folder))).string();
        });
    return plain;
}

std::string job_key(const JobScene& scene, World& world) {
    // The keys keep their order, because the later of two patterns in `parts` or `materials` wins.
    return content_hash(TINTYPE_VERSION + hash_of_drawn_keys(without_folders(scene)) + world.framing_key() +
                        world.inputs().history());
}

}  // namespace tintype
