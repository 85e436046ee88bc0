#include "batch/run/output_registry.hpp"

#include "batch/outputs/ownership.hpp"
#include "batch/run/input_search.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
OutputRegistry::OutputRegistry(std::vector<Job>& jobs, const std::function<std::vector<Path>(const Job&)>& outputs_of) {
    for (Job& job : jobs) {
        for (const Path& file : outputs_of(job)) {
            const auto [entry, is_new] = entries_.try_emplace(resolved(file), Entry{&job, file});
            if (is_new) continue;
            Job& first = *entry->second.job;
            if (!first.preflight_error || first.input != job.input)
                job.preflight_error =
                    bad_file(file,
                             fmt::format("two jobs have this one output: {} of {}, and {} of {}", first.full_name(),
                                         first.input.string(), job.full_name(), job.input.string()),
                             first.frame != job.frame ? "put {frame} in -o" : "rename one input, or put {name} in -o");
            else
                job.preflight_error = first.preflight_error;
            if (!first.preflight_error) first.preflight_error = job.preflight_error;
        }
    }
}

std::set<Path> OutputRegistry::existing_files(Shard shard) const {
    std::set<Path> files;
    for (const auto& [path, entry] : entries_)
        if (shard.contains(*entry.job) && name_is_taken(path)) files.insert(files.end(), path);
    return files;
}

const OutputRegistry::Entry* OutputRegistry::find_runnable_entry(const Path& file) const {
    if (entries_.empty()) return nullptr;
    const Path real = resolved(file);
    const auto found = entries_.find(entries_.contains(real) ? real : real.parent_path());
    return found == entries_.end() || found->second.job->preflight_error ? nullptr : &found->second;
}

void OutputRegistry::refuse_writer_of(const Path& input, const Job& reader) {
    if (const Entry* entry = find_runnable_entry(input))
        entry->job->preflight_error =
            output_is_input_error(entry->given_path, "the output of " + entry->job->input.string(), reader);
}

void OutputRegistry::check_inputs(const Outcome& outcome, const Job& reader) const {
    for (const auto& [file, hash] : outcome.inputs)
        if (const Entry* entry = find_runnable_entry(file); entry != nullptr && !hash.empty())
            throw output_is_input_error(entry->given_path, "the output of " + entry->job->input.string(), reader);
}

}  // namespace tintype
