#include "batch/bake_command.hpp"

#include "image/exr.hpp"

namespace tintype {
namespace {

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

    Json baked = active.scene.standalone(target.parent_path());
    baked.set("lights", Json::Array());
    if (!keeps_environment) baked.erase("environment");
    Outcome outcome{.verdict = "baked"};
    for (std::size_t i = 0; i < lightmaps.size(); ++i) {
        const Path file = target.stem() / ("lightmap-" + std::to_string(i + 1) + ".exr");
        apply_change(baked, {lightmaps[i].object->place.pointer + "/lightmap", file.string()});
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
        {.claims = [&](const Job& job) { return std::vector{options.folder / (job.full_name() + ".json"), options.folder / job.full_name()}; },
         .run = [&](const ActiveJob& active) { return bake_job(active, options); }},
        console);
}

}  // namespace tintype
