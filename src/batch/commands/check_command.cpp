#include "batch/commands/check_command.hpp"

#include "glsl/spirv.hpp"
#include "scene/format/read_scene.hpp"
#include "scene/hosts/host.hpp"

namespace tintype {
namespace {

// A file whose name states a stage is meant to have a main(). A bare shader that no host has claimed becomes a `glsl`
// effect.
bool is_library(const ActiveJob& active) {
    const Path& file = active.job.input;
    const std::vector<Effect>& effects = active.world.scene().effects;
    if (extension_of(file) != ".glsl" || is_shader_file(file.stem()) || effects.empty()) return false;
    const auto* effect = std::get_if<GlslEffect>(&effects[0].type);
    if (effect == nullptr || effect->fragment.size() != 1 || effect->fragment[0].file.path != file) return false;
    Inputs& files = active.world.inputs();
    return !glsl::is_spirv(files.read(file).bytes) &&
           !declares(declarations_in(file, glsl::Stage::fragment, files), "main");
}

// The smallest scenes that compile a library: as the hooks that it defines, or else in each stage in turn.
std::vector<Json> scenes_around(const Path& file, const Json& effect, Inputs& files) {
    const auto shader = [&](std::initializer_list<Json::Member> own) {
        Json keys = Json::Object{{"unfed", "zero"}};
        for (const char* key : {"defines", "include_paths"})
            if (const Json* value = effect.find(key)) keys.set(key, *value);
        for (const auto& [key, value] : own) keys.set(key, value);
        return keys;
    };
    const auto scene = [](const char* key, const Json& item) { return Json::Object{{key, Json::Array{item}}}; };
    const std::string text = read_shader({{.file = {file}}}, {}, files).body.text();
    const std::vector<glsl::Declaration> declarations = declarations_in(file, glsl::Stage::fragment, files);
    Json hooks = shader({});
    for (const auto& [hook, type] : {std::pair{"vertex", "Vertex"}, {"surface", "Surface"}})
        if (declares(declarations, hook) && glsl::has_word(text, type) && !declares(declarations, type))
            hooks.set(hook, file.string());
    if (hooks != shader({}))
        return {scene("objects", Json::Object{{"mesh", "quad"}, {"material", Json::Object{{"hooks", hooks}}}})};

    // The file comes last, so that an unclosed bracket is reported in it.
    const auto source = [&](const std::string& more) {
        return Json::Array{code_part(more + "void main() {}"), file.string()};
    };
    const std::string group = glsl::has_word(text, "local_size_x") ? "" : "layout(local_size_x = 1) in; ";
    return {scene("effects", shader({{"type", "glsl"}, {"fragment", source("")}})),
            scene("passes", shader({{"vertex", source("")}, {"draw", Json::Object{{"vertices", 3}}}})),
            scene("passes", shader({{"compute", source(group)}, {"dispatch", Json::Array{1}}}))};
}

// If no stage takes it, this reports the errors of the one that has the fewest.
Outcome check_library(const ActiveJob& active) {
    const Path& file = active.job.input;
    Inputs& files = active.world.inputs();
    const Json own = active.scene.relocated_json();
    std::optional<Diagnostics> errors;
    for (const Json& keys : scenes_around(file, own.find("effects")->array()->front(), files)) {
        try {
            const Json json = from_command_line(keys, file);
            Assets assets;
            World world(std::make_shared<const Scene>(read_valid_scene(json)), json, {}, assets, {}, files);
            active.renderer.check(world);
            return {.verdict = Verdict::valid, .notes = {"it has no main(), so it was compiled as a library"}};
        } catch (const Failure& failure) {
            if (failure.status() != Status::bad_input) throw;
            const bool has_line = failure.diagnostics().front().where.line > 0;
            if (!errors || (has_line && failure.diagnostics().size() < errors->size())) errors = failure.diagnostics();
        }
    }
    if (std::string& hint = errors.value().back().hint; hint.empty())
        hint = "the file has no main(), so it was compiled alone, as a library";
    throw Failure(Status::bad_input, std::move(errors.value()));
}

}  // namespace

Status print_scenes(const Plan& plan, Shard shard) {
    DocumentCache documents;
    for (const Plan::Entry& entry : plan.entries) {
        const Job job = plan.job(entry);
        Inputs inputs;
        if (shard.contains(job) && !job.is_image)
            write_standard_output(to_pretty_json(load_scene(job, documents, inputs).relocated_json()));
    }
    return Status::done;
}

Status run_check(const BatchOptions& batch) {
    const Plan plan = plan_jobs(batch.selection, batch.scene);
    const std::size_t total = plan.count_in(batch.selection.shard);
    Console console(batch.console, total);
    const auto check = [](const ActiveJob& active) {
        if (is_library(active)) return check_library(active);
        return Outcome{.verdict = Verdict::valid, .diagnostics = active.renderer.check(active.world)};
    };
    OutputGuard guard;
    const Status status = run_batch(plan, batch, {.run = check}, guard, console);
    if (total != 1) console.summarize("job");
    return status;
}

}  // namespace tintype
