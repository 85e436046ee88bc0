#pragma once

#include "batch/jobs/plan.hpp"

#include <functional>
#include <map>
#include <set>

namespace tintype {

// Maps each output file, by its resolved path, to the job that writes it. A job that would overwrite another job's
// output, or any input of the run, gets a `preflight_error`. An entry for a folder covers the files in it.
class OutputRegistry {
public:
    // If several jobs have the same output, all of them fail.
    OutputRegistry(std::vector<Job>& jobs, const std::function<std::vector<Path>(const Job&)>& outputs_of);

    // The resolved paths of this shard's outputs that already exist.
    std::set<Path> existing_files(Shard shard) const;

    // Fails the job that would overwrite `input`, a file that `reader` reads.
    void refuse_writer_of(const Path& input, const Job& reader);

    // Throws bad input if `reader` has read what the run writes: its image would depend on the order of jobs.
    void check_inputs(const Outcome& outcome, const Job& reader) const;

private:
    struct Entry {
        Job* job;
        Path given_path;
    };

    const Entry* find_runnable_entry(const Path& file) const;

    std::map<Path, Entry> entries_;
};

}  // namespace tintype
