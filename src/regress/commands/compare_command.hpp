#pragma once

#include "batch/run/runner.hpp"
#include "compare/compare.hpp"

namespace tintype {

struct CompareRequest {
    Path expected{};
    Path actual{};
    Path difference{};  // A PNG, or a folder when folders are compared.
    Path markdown{};
    CompareOptions options{};
    BatchOptions models{};  // For reading and drawing models.
    bool json = false;
    bool overwrite = false;
};

// Two images, two models, or two folders of them.
Status run_compare(const CompareRequest& request);

}  // namespace tintype
