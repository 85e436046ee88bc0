#pragma once

#include "regress/results.hpp"

#include <set>

namespace tintype {

// The folder that a test run or a merge writes to. It may hold other files too, so a list of what was written is kept
// in it, and the next run deletes those alone.
class ResultsFolder {
public:
    // Deletes what the last run wrote, but for the `inputs`, which are resolved and never replaced. Throws bad input
    // first if another program's file has the name of a report, unless `overwrite` is set.
    explicit ResultsFolder(Path folder, bool overwrite = false, std::set<Path> inputs = {});

    const Path& path() const { return folder_; }
    // `file` lies beneath the folder. Throws bad input in place of replacing an input or another program's file.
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

// For a run that failed as a whole: the reports that the last run left, if any, now tell of that failure. Nothing else
// is changed.
void replace_reports(const Path& folder, const Failure& failure);

// A saved file, which must really lie in its results folder.
std::string read_saved_file(const Path& folder, const std::string& name);

}  // namespace tintype
