#pragma once

#include "batch/run/runner.hpp"

#include <map>
#include <set>

namespace tintype {

// Which of these files any of the scenes reads, each with one scene that does. A folder stands for the files in it. All
// paths are resolved. It draws nothing, and it imports only the models that may read one of the files. A scene with
// errors counts as far as it can be read.
std::map<Path, const Job*> find_readers(const std::set<Path>& files, const std::vector<Job>& scenes,
                                        const BatchOptions& options);

// `writer` says what would replace the file.
Failure output_is_input_error(const Path& file, const std::string& writer, const Job& reader);

}  // namespace tintype
