#pragma once

#include "batch/jobs/job.hpp"

#include <map>
#include <set>

namespace tintype {

// Writes the file whole or not at all, even if Ctrl-C comes meanwhile. "-" is standard output.
void write_output(const OutputFile& file);

// A file that an option such as --coverage names. The user may have left the name out, so that the shell has put the
// first file of a glob in its place.
struct NamedOutput {
    std::string option;
    Path path;                            // Empty if the option was not given.
    std::vector<std::string> extensions;  // A file with one of these may be replaced whatever it holds.
    // Whether the start of a file is that of such an output. Then its name does not matter.
    bool (*is_earlier_output)(std::string_view start) = [](std::string_view) { return false; };
};

// Keeps the files that options name from replacing anything else.
class OutputGuard {
public:
    // Throws bad input for a folder, for a file that holds something else, and for a file that is named twice.
    explicit OutputGuard(const std::vector<NamedOutput>& outputs = {});

    // The outputs' resolved paths, and those of them that exist and that a scene might read.
    std::vector<Path> files() const;
    const std::set<Path>& possible_inputs() const { return possible_inputs_; }

    // Notes a file that the run reads, or writes in another way.
    void protect(const Path& file);
    // Throws bad input if an output is such a file.
    void check() const;

    // Checks again first, since some inputs are known only once the jobs have run.
    void write(const OutputFile& file) const;

private:
    void claim(const NamedOutput& output);

    std::map<Path, NamedOutput> outputs_;  // By their resolved paths.
    std::set<Path> possible_inputs_;
    std::set<Path> conflicts_;
};

}  // namespace tintype
