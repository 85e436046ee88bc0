#pragma once

#include "batch/outputs/output_guard.hpp"
#include "regress/results/results.hpp"

#include <set>
#include <unordered_set>

namespace tintype {

// The folder that a test run or a merge writes to. It may hold other files too, so its list names all that was
// written, and the next run deletes only those files. One run at a time uses it, and the others wait.
class ResultsFolder {
public:
    // Waits for any other run. The last run's reports stay until withdraw_reports() or clear().
    explicit ResultsFolder(Path folder);

    ResultsFolder(const ResultsFolder&) = delete;
    ResultsFolder& operator=(const ResultsFolder&) = delete;

    const Path& path() const { return folder_; }

    // Rewrites the last run's reports, if any, to show only this problem. Nothing else is changed.
    void withdraw_reports(const std::string& problem);

    // Deletes what the last run wrote, except `inputs`: resolved paths that are never replaced. First throws bad input
    // if another program's file has the name of a report, unless `overwrite` is set. Call it before the two below.
    void clear(bool overwrite, const std::set<Path>& inputs = {});

    // `file` must be inside the folder. Throws bad input rather than replace an input or another program's file.
    void write(const OutputFile& file);
    // results.json, junit.xml and report.html.
    void write_reports(const Results& results);

    // No named output may be a report, or look like a saved image.
    void protect_reports(OutputGuard& guard) const;

private:
    void lock();

    Path folder_;
    FileDescriptor lock_;
    OutputGuard guard_;
    std::unordered_set<std::string> written_;
};

// What the reports and the summary say until a run ends, so that a killed run leaves no earlier result behind.
inline constexpr const char* unfinished_run = "the run has not finished; it is still going, or it was killed";

// For a run that failed as a whole: see withdraw_reports(). It leaves a folder alone that another run is using.
void replace_reports(const Path& folder, const Failure& failure);

// Waits until no run writes to the folder, and keeps runs waiting while the result lives.
FileDescriptor lock_for_reading(const Path& folder);

// A saved image's path in the results folder. GitHub's artifacts and Windows refuse some characters, so those are
// written as in a URL.
std::string saved_file_name(const Path& name);

// Reads a saved file. Throws bad input if a symbolic link leads out of the results folder.
std::string read_saved_file(const Path& folder, const std::string& name);

}  // namespace tintype
