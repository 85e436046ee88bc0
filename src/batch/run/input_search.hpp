#pragma once

#include "batch/run/runner.hpp"

#include <map>
#include <set>

namespace tintype {

// Finds which of `files` the scenes read, and maps each to one scene that reads it. A folder stands for the files in
// it. All paths are resolved. It renders nothing, and imports only the models that may read one of the files. A scene
// with errors is searched as far as it can be parsed.
std::map<Path, Job> find_readers(const std::set<Path>& files, const std::vector<Job>& scenes,
                                 const BatchOptions& options);

// `writer` says what would replace the file.
Failure output_is_input_error(const Path& file, const std::string& writer, const Job& reader);

}  // namespace tintype
