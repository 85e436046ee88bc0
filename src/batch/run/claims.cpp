#include "batch/run/claims.hpp"

#include "batch/outputs/ownership.hpp"
#include "batch/run/input_search.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
Claims::Claims(std::vector<Job>& jobs, const std::function<std::vector<Path>(const Job&)>& claims_of) {
    for (Job& job : jobs) {
        for (const Path& file : claims_of(job)) {
            const auto [claim, is_new] = claims_.try_emplace(resolved(file), Claim{&job, file});
            if (is_new) continue;
            Job& first = *claim->second.job;
            if (!first.refusal || first.input != job.input)
                job.refusal =
                    bad_file(file,
                             fmt::format("two jobs have this one output: {} of {}, and {} of {}", first.full_name(),
                                         first.input.string(), job.full_name(), job.input.string()),
                             first.frame != job.frame ? "put {frame} in -o" : "rename one input, or put {name} in -o");
            else
                job.refusal = first.refusal;
            if (!first.refusal) first.refusal = job.refusal;
        }
    }
}

std::set<Path> Claims::existing_files(Shard shard) const {
    std::set<Path> files;
    for (const auto& [path, claim] : claims_)
        if (shard.holds(*claim.job) && name_is_taken(path)) files.insert(files.end(), path);
    return files;
}

const Claims::Claim* Claims::live_claim(const Path& file) const {
    if (claims_.empty()) return nullptr;
    const Path real = resolved(file);
    const auto found = claims_.find(claims_.contains(real) ? real : real.parent_path());
    return found == claims_.end() || found->second.job->refusal ? nullptr : &found->second;
}

void Claims::refuse_writer_of(const Path& input, const Job& reader) {
    if (const Claim* claim = live_claim(input))
        claim->job->refusal = output_is_input(claim->spelled, "the output of " + claim->job->input.string(), reader);
}

void Claims::check_inputs(const Outcome& outcome, const Job& reader) const {
    for (const auto& [file, hash] : outcome.inputs)
        if (const Claim* claim = live_claim(file); claim != nullptr && !hash.empty())
            throw output_is_input(claim->spelled, "the output of " + claim->job->input.string(), reader);
}

}  // namespace tintype
