#pragma once

#include "batch/job.hpp"

namespace tintype {

// What -o means: a file, a folder, a pattern with {name} and {frame}, "-", or nothing.
class OutputPattern {
public:
    // Throws bad input for a pattern that cannot serve these jobs.
    OutputPattern(std::string pattern, const std::vector<Job>& jobs);

    bool is_standard_output() const { return pattern_ == "-"; }
    Path path_of(const Job& job) const;

private:
    std::string pattern_;
    bool is_folder_ = false;
};

}  // namespace tintype
