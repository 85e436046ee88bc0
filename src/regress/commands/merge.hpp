#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

namespace tintype {

// Joins the results folders of shards into one. A shard that is missing, repeated or of another run is bad input.
Status run_merge(const std::vector<Path>& folders, const Path& output, bool overwrite, const Path& coverage_file,
                 const std::vector<std::string>& coverage_globs, const Path& markdown_file);

// Whether `output` is one of the folders, or the shard that they lack, as after `report -o results/*`.
bool is_needed_for_merge(const Path& output, const std::vector<Path>& folders);

}  // namespace tintype
