#include "batch/bake_command.hpp"

#include "image/exr.hpp"
#include "world/lightmap_layout.hpp"

namespace tintype {
namespace {

// The scene without what its lightmaps stand for.
Json without_lights(Json scene, const Scene& read, bool keeps_environment) {
    scene.set("lights", Json::Array());
    if (!keeps_environment) scene.erase("environment");
    for_each_object(read.objects, [&](const Object& object) {
        if (!object.model.empty()) apply_change(scene, {object.place.pointer + "/lights", false});
    });
    if (Json* tracks = scene.find("animation"))
        std::erase_if(*tracks->array(), [&](const Json& track) {
            const std::string& target = *track.find("target")->string();
            return target.starts_with("/lights/") || (!keeps_environment && target.starts_with("/environment/"));
        });
    return scene;
}

Outcome bake_job(const ActiveJob& active, const BakeOptions& options) {
    const Path target = options.folder / (active.job.full_name() + ".json");
    // An environment that is seen stays in the scene, where it goes on giving light.
    const bool keeps_environment = active.world.scene().background.as<EnvironmentBackground>() != nullptr;
    const std::vector<BakedLightmap> lightmaps =
        active.renderer.bake(active.world, {.samples = options.samples,
                                            .resolution = options.resolution,
                                            .with_environment = !keeps_environment,
                                            .progress = active.progress});
    if (lightmaps.empty())
        throw bad_file(active.job.input, "nothing to bake: no object has a material that lights act on");

    const Scene& scene = active.world.scene();
    Json baked = without_lights(active.scene.standalone(target.parent_path()), scene, keeps_environment);
    Outcome outcome{.verdict = "baked", .diagnostics = active.world.warnings()};
    if (active.world.moves())
        outcome.diagnostics.push_back({.where = {active.job.input},
                                       .message = "the scene is animated, but its light is baked at one time",
                                       .hint = "shadows will not follow what moves",
                                       .severity = Severity::warning});
    for (std::size_t i = 0; i < lightmaps.size(); ++i) {
        const Path file = target.stem() / ("lightmap-" + std::to_string(i + 1) + ".exr");
        apply_change(baked, {lightmaps[i].object->place.pointer + "/lightmap", file.string()});
        apply_change(
            baked, {lightmaps[i].object->place.pointer + "/lightmap_layout", layout_for_baking(*lightmaps[i].object)});
        outcome.files.push_back({target.parent_path() / file, encode_exr(lightmaps[i].light, 3)});
    }
    outcome.files.push_back({target, to_pretty_json(baked)});
    return outcome;
}

}  // namespace

Status run_bake(const BatchOptions& batch, const BakeOptions& options) {
    const std::vector<Job> jobs = plan_jobs(batch.selection, batch.scene);
    Console console(batch.console, count_in_shard(jobs, batch.selection.shard));
    return run_batch(
        jobs, batch,
        {.claims =
             [&](const Job& job) {
                 return std::vector{options.folder / (job.full_name() + ".json"), options.folder / job.full_name()};
             },
         .run = [&](const ActiveJob& active) { return bake_job(active, options); }},
        console);
}

}  // namespace tintype
