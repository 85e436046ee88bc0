#pragma once

#include "regress/testing/test_options.hpp"

namespace tintype {

// Joins the results folders of shards and of platforms into one. A shard that is missing, repeated or of another run is
// bad input. Of `options`, only the places of the results, the summary and the coverage count.
Status run_merge(const std::vector<Path>& folders, const TestOptions& options, bool overwrite);

// Whether `output` is one of the folders, or the shard that they lack, as after `report -o results/*`.
bool is_needed_for_merge(const Path& output, const std::vector<Path>& folders);

}  // namespace tintype
