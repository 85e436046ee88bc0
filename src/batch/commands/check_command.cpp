#include "batch/commands/check_command.hpp"

namespace tintype {

Status run_print_scenes(const BatchOptions& batch) {
    const Plan plan = plan_jobs(batch.selection, batch.scene);
    DocumentCache documents;
    for (const Job& job : plan.jobs) {
        Inputs inputs;
        if (batch.selection.shard.contains(job))
            write_standard_output(to_pretty_json(load_scene(job, batch.scene, documents, inputs).relocated_json()));
    }
    return Status::done;
}

Status run_check(const BatchOptions& batch) {
    const Plan plan = plan_jobs(batch.selection, batch.scene);
    const std::size_t total = count_in_shard(plan.jobs, batch.selection.shard);
    Console console(batch.console, total);
    const auto check = [](const ActiveJob& active) {
        return Outcome{.verdict = "valid", .diagnostics = active.renderer.check(active.world)};
    };
    const Status status = run_batch(plan, batch, {.run = check}, console);
    if (total != 1) console.summarize("job");
    return status;
}

}  // namespace tintype
