#pragma once

#include "batch/jobs/plan.hpp"

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

namespace tintype {

// Knows which job writes each output file. It refuses a job that would overwrite another job's output, or any input of
// the run. An output that is a folder covers the files in it. Jobs are given by their indices in the plan.
class OutputRegistry {
public:
    using OutputsOf = std::function<std::vector<Path>(const Job&)>;

    // If several jobs have the same output, all of them are refused.
    OutputRegistry(const Plan& plan, Shard shard, OutputsOf outputs_of);

    // The resolved folders in which this shard would replace a file.
    const std::set<Path>& folders_with_old_files() const { return old_folders_; }

    bool has_writer(const Path& file) const { return find(resolved(file)).has_value(); }

    // Refuses the job of this shard that would overwrite `input`, a file that `reader` reads.
    void refuse_writer_of(const Path& input, const Job& reader);

    // Throws bad input if `reader` has read what the run writes: its image would depend on the order of jobs.
    void check_inputs(const Outcome& outcome, const Job& reader) const;

    // A job keeps its first refusal.
    void refuse(std::size_t job, const Failure& failure) { refusals_.try_emplace(job, failure); }
    const Failure* refusal_of(std::size_t job) const;

private:
    struct Writer {
        std::size_t job;
        Path given_path;
    };

    std::optional<Writer> find(const Path& resolved_file) const;
    std::optional<Writer> find_running_writer(const Path& file) const;
    Failure input_error(const Writer& writer, const Job& reader) const;

    const Plan& plan_;
    Shard shard_;
    OutputsOf outputs_of_;
    // By the hashes of their outputs' resolved paths. The paths themselves would take twenty times the memory.
    std::unordered_multimap<std::size_t, std::size_t> jobs_;
    std::map<std::size_t, Failure> refusals_;
    std::set<Path> old_folders_;
};

}  // namespace tintype
