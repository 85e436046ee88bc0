#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "compare/compare.hpp"

namespace tintype {

struct CompareRequest {
    Path expected{};
    Path actual{};
    Path difference{};  // A PNG, or a folder when folders are compared.
    CompareOptions options{};
    bool json = false;
    bool overwrite = false;
};

// Two images, or two folders of them.
Status run_compare(const CompareRequest& request);

}  // namespace tintype
