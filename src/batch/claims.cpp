#include "batch/claims.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

Failure output_is_input(const Path& file, const Job& writer, const Job& reader) {
    return bad_file(
        file,
        fmt::format("this would be the output of {}, but it is also an input of {}; nothing was overwritten",
                    writer.input.string(), reader.input.string()),
        "write to another folder, as with -o renders/");
}

}  // namespace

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

bool Claims::any_file_exists(Shard shard) const {
    return std::ranges::any_of(claims_, [&](const auto& entry) {
        return shard.holds(*entry.second.job) && (file_exists(entry.first) || folder_exists(entry.first));
    });
}

const Claims::Claim* Claims::live_claim(const Path& file) const {
    if (claims_.empty()) return nullptr;
    const Path real = resolved(file);
    const auto found = claims_.find(claims_.contains(real) ? real : real.parent_path());
    return found == claims_.end() || found->second.job->refusal ? nullptr : &found->second;
}

void Claims::refuse_writers_of(const Outcome& outcome, const Job& reader) {
    for (const auto& [file, hash] : outcome.inputs)
        if (const Claim* claim = live_claim(file))
            claim->job->refusal = output_is_input(claim->spelled, *claim->job, reader);
}

void Claims::check_inputs(const Outcome& outcome, const Job& reader) const {
    for (const auto& [file, hash] : outcome.inputs)
        if (const Claim* claim = live_claim(file); claim != nullptr && !hash.empty())
            throw output_is_input(claim->spelled, *claim->job, reader);
}

}  // namespace tintype
