#include "batch/commands/bake_command.hpp"

#include "image/exr.hpp"
#include "image/mark.hpp"

namespace tintype {
namespace {

// The scene without the lights that its lightmaps replace. An environment is kept only to be the background.
Json without_lights(Json scene, const Scene& parsed, bool keeps_environment) {
    scene.set("lights", Json::Array());
    scene.erase("trace");
    if (keeps_environment) {
        apply_change(scene, {"/environment/baked", true});
        scene.find("environment")->erase("shadows");
    } else {
        scene.erase("environment");
    }
    for_each_object(parsed.objects, [&](const Object& object) {
        if (!object.model.empty()) apply_change(scene, {object.location.pointer + "/lights", false});
    });
    if (Json* tracks = scene.find("animation"))
        std::erase_if(*tracks->array(), [&](const Json& track) {
            const std::string& target = *track.find("target")->string();
            return target.starts_with("/lights/") || (!keeps_environment && target.starts_with("/environment/"));
        });
    return scene;
}

Path lightmap_file(const Path& scene, std::size_t index) {
    return scene.stem() / ("lightmap-" + std::to_string(index + 1) + ".exr");
}

Outcome bake_job(const ActiveJob& active, const BakeOptions& options) {
    const Path target = options.folder / (active.job.full_name() + ".json");
    const bool keeps_environment = active.world.scene().background.as<EnvironmentBackground>() != nullptr;
    const std::vector<BakedLightmap> lightmaps = active.renderer.bake(
        active.world, {.paths = options.samples, .resolution = options.resolution, .progress = active.progress});
    if (lightmaps.empty())
        throw bad_file(active.job.input, "nothing to bake: no object has a material that lights act on");

    const Scene& scene = active.world.scene();
    Json baked = without_lights(active.scene.relocated_json(target.parent_path()), scene, keeps_environment);
    Outcome outcome{.verdict = Verdict::baked, .diagnostics = active.world.warnings()};
    if (active.world.moves())
        outcome.diagnostics.push_back(warning_at({active.job.input},
                                                 "the scene is animated, but its light is baked at one time",
                                                 "shadows will not follow what moves"));
    for (std::size_t i = 0; i < lightmaps.size(); ++i) {
        const Object& object = *lightmaps[i].object;
        apply_change(baked, {object.location.pointer + "/lightmap", lightmap_file(target, i).string()});
        apply_change(baked, {object.location.pointer + "/lightmap_layout", lightmap_layout_version});
        outcome.files.push_back(
            {target.parent_path() / lightmap_file(target, i), encode_exr(lightmaps[i].light, 3, blank_mark())});
    }
    outcome.files.push_back({.path = target, .bytes = to_pretty_json(baked), .is_listed = true});
    return outcome;
}

}  // namespace

Status run_bake(const BatchOptions& batch, const BakeOptions& options) {
    const Plan plan = plan_jobs(batch.selection, batch.scene);
    Console console(batch.console, plan.count_in(batch.selection.shard));
    OutputGuard guard({}, {.overwrite = batch.overwrite});
    return run_batch(
        plan, batch,
        {.output_paths =
             [&](const Job& job) {
                 return std::vector{options.folder / (job.full_name() + ".json"), options.folder / job.full_name()};
             },
         .run = [&](const ActiveJob& active) { return bake_job(active, options); }},
        guard, console);
}

}  // namespace tintype
