#pragma once

#include "regress/results.hpp"

namespace tintype {

// The folder that a test run or a merge writes to. It may hold other files too, so a list of what was written is kept
// in it, and the next run deletes those alone.
class ResultsFolder {
public:
    // Deletes what the last run wrote, unless it has been changed since.
    explicit ResultsFolder(Path folder);

    const Path& path() const { return folder_; }

    // `file` lies beneath the folder.
    void write(const OutputFile& file);

    // results.json, junit.xml and report.html.
    void write_reports(Results results);

private:
    void delete_last_run();

    Path folder_;
    Descriptor ledger_;
};

// A saved file, which must really lie in its results folder.
std::string read_saved_file(const Path& folder, const std::string& name);

}  // namespace tintype
