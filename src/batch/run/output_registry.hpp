#pragma once

#include "batch/jobs/plan.hpp"

#include <functional>
#include <map>
#include <set>

namespace tintype {

// Which job each output file belongs to, however its path is spelled. It keeps jobs from replacing each other's
// outputs, or anything that the run reads, by giving them a refusal. A claim on a folder covers the files in it.
class OutputRegistry {
public:
    // Refuses all the jobs that claim one file.
    OutputRegistry(std::vector<Job>& jobs, const std::function<std::vector<Path>(const Job&)>& outputs_of);

    // Of the shard's jobs; resolved.
    std::set<Path> existing_files(Shard shard) const;

    // Refuses the job that would replace a file that `reader` reads.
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
