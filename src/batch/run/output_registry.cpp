#include "batch/run/output_registry.hpp"

#include "batch/outputs/ownership.hpp"
#include "batch/run/input_search.hpp"

#include <fmt/core.h>

namespace tintype {

OutputRegistry::OutputRegistry(const Plan& plan, Shard shard, OutputsOf outputs_of)
    : plan_(plan), shard_(shard), outputs_of_(std::move(outputs_of)) {
    for (std::size_t index = 0; index < plan.size(); ++index) {
        const Job job = plan.job(index);
        for (const Path& file : outputs_of_(job)) {
            const Path real = resolved(file);
            const std::optional<Writer> earlier = find(real);
            if (!earlier) {
                jobs_.emplace(hash_value(real), index);
                if (shard.contains(job) && name_is_taken(real))
                    old_folders_.insert(folder_exists(real) ? real : real.parent_path());
                continue;
            }
            const Job first = plan.job(earlier->job);
            const Failure* known = first.input == job.input ? refusal_of(earlier->job) : nullptr;
            const Failure refusal =
                known != nullptr
                    ? *known
                    : bad_file(file,
                               fmt::format("two jobs have this one output: {} of {}, and {} of {}", first.full_name(),
                                           first.input.string(), job.full_name(), job.input.string()),
                               first.frame != job.frame ? "put {frame} in -o"
                                                        : "rename one input, or put {name} in -o");
            refuse(index, refusal);
            refuse(earlier->job, refusal);
        }
    }
}

std::optional<OutputRegistry::Writer> OutputRegistry::find(const Path& resolved_file) const {
    for (auto [entry, end] = jobs_.equal_range(hash_value(resolved_file)); entry != end; ++entry)
        for (const Path& file : outputs_of_(plan_.job(entry->second)))
            if (resolved(file) == resolved_file) return Writer{entry->second, file};
    return std::nullopt;
}

std::optional<OutputRegistry::Writer> OutputRegistry::find_running_writer(const Path& file) const {
    if (jobs_.empty()) return std::nullopt;
    const Path real = resolved(file);
    std::optional<Writer> writer = find(real);
    if (!writer) writer = find(real.parent_path());
    return writer && !refusals_.contains(writer->job) ? writer : std::nullopt;
}

Failure OutputRegistry::input_error(const Writer& writer, const Job& reader) const {
    return output_is_input_error(writer.given_path, "the output of " + plan_.job(writer.job).input.string(), reader);
}

void OutputRegistry::refuse_writer_of(const Path& input, const Job& reader) {
    const std::optional<Writer> writer = find_running_writer(input);
    if (writer && shard_.contains(plan_.job(writer->job)) && name_is_taken(writer->given_path))
        refuse(writer->job, input_error(*writer, reader));
}

void OutputRegistry::check_inputs(const Outcome& outcome, const Job& reader) const {
    for (const auto& [file, hash] : outcome.inputs)
        if (const std::optional<Writer> writer = find_running_writer(file); writer && !hash.empty())
            throw input_error(*writer, reader);
}

const Failure* OutputRegistry::refusal_of(std::size_t job) const {
    const auto found = refusals_.find(job);
    return found != refusals_.end() ? &found->second : nullptr;
}

}  // namespace tintype
