#pragma once

#include "base/vectors.hpp"
#include "batch/outputs/ownership.hpp"

#include <functional>
#include <map>
#include <set>

namespace tintype {

// Writes the file whole or not at all, even if Ctrl-C comes meanwhile. "-" is standard output.
void write_output(const OutputFile& file);

// A file that an option such as --coverage names. The user may have left the name out, so that the shell has put the
// first file of a glob in its place.
struct NamedOutput {
    std::string option;  // Without its dashes, it labels the file, which a later run may then replace by any name.
    Path path;           // Empty if the option was not given.
    std::vector<std::string> extensions;  // A file with one of these may be replaced whatever it holds.
};

// Which existing files a command may replace, besides its NamedOutputs.
struct ReplaceRules {
    bool overwrite = false;  // Whether files that tintype did not write may be replaced.
    // Whether the user asked for this very image, as -o FILE and -u do.
    std::function<bool(const Path&)> is_asked_for = [](const Path&) { return false; };
    std::function<bool(const Path&)> is_own_file = [](const Path& file) { return is_written_by_tintype(file); };
};

// Decides for every output of a command whether it may replace the file that is there.
class OutputGuard {
public:
    // Throws bad input for a folder, for a file that holds something else, and for a file that is named twice.
    explicit OutputGuard(const std::vector<NamedOutput>& outputs = {}, ReplaceRules rules = {});

    // The named outputs' resolved paths, and those of them that exist and that a scene might read.
    std::vector<Path> files() const { return keys_of(outputs_); }
    const std::set<Path>& possible_inputs() const { return possible_inputs_; }

    // Notes a file that the run reads, or writes in another way.
    void protect(const Path& file);
    // Throws bad input if a named output is such a file.
    void check() const;

    // The same for an input file or folder, and no other output may go over it or into it either. Each takes memory, so
    // the inputs of jobs are left to OutputRegistry.
    void protect_input(const Path& input);

    // Throws bad input if the file is there and is not ours to replace. A job can ask this before it runs.
    void refuse_foreign(const Path& file) const;
    // Throws bad input unless the file may be written now.
    void check(const Path& file) const;
    // Checks first, since some inputs are known only once the jobs have run, and files may appear meanwhile.
    void write(const OutputFile& file) const;

private:
    void claim(const NamedOutput& output);
    bool needs_to_be_own(const Path& file) const;

    ReplaceRules rules_;
    std::map<Path, NamedOutput> outputs_;  // By their resolved paths.
    std::set<Path> possible_inputs_;
    std::set<Path> conflicts_;
    std::set<Path> inputs_;
};

}  // namespace tintype
