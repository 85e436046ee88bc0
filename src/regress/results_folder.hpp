#pragma once

#include "regress/results.hpp"

#include <set>

namespace tintype {

// The folder that a test run or a merge writes to. It may hold other files too, so a manifest in it lists what was
// written, and the next run deletes only those files.
class ResultsFolder {
public:
    // Deletes what the last run wrote, except `inputs`: resolved paths that are never replaced. First throws bad input
    // if another program's file has the name of a report, unless `overwrite` is set.
    explicit ResultsFolder(Path folder, bool overwrite = false, std::set<Path> inputs = {});

    const Path& path() const { return folder_; }
    // `file` must be inside the folder. Throws bad input rather than replace an input or another program's file.
    void write(const OutputFile& file);
    // results.json, junit.xml and report.html.
    void write_reports(Results results);

private:
    Path folder_;
    bool overwrite_;
    std::set<Path> inputs_;
    std::set<Path> written_;
    FileDescriptor manifest_;
};

// For a run that failed as a whole: rewrites the last run's reports, if any, to show that failure. Nothing else is
// changed.
void replace_reports(const Path& folder, const Failure& failure);

// Reads a saved file. Throws bad input if a symbolic link leads out of the results folder.
std::string read_saved_file(const Path& folder, const std::string& name);

}  // namespace tintype
