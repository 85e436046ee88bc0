#pragma once

#include "batch/jobs/plan.hpp"

namespace tintype {

// What -o means: a file, a folder, a pattern with {name} and {frame}, "-", or nothing.
class OutputPattern {
public:
    // Throws bad input for a pattern that cannot serve these jobs.
    OutputPattern(std::string pattern, const Plan& plan);

    bool is_standard_output() const { return pattern_ == "-"; }
    bool is_animation() const { return is_animation_; }  // A scene's frames share one file.
    Path path_of(const Job& job) const;
    // Whether -o names exactly this file, and not a folder or a pattern.
    bool names_in_full(const Path& file) const { return !is_folder_ && file == pattern_; }

private:
    std::string pattern_;
    bool is_folder_ = false;
    bool is_animation_ = false;
};

}  // namespace tintype
