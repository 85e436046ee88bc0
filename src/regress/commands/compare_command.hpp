#pragma once

#include "image/raster.hpp"
#include "regress/testing/test_options.hpp"

namespace tintype {

struct CompareRequest {
    Path expected{};
    Path actual{};
    Path difference{};  // A PNG, or a folder when folders are compared.
    std::vector<Rect> ignore{};
};

// Two images, two models, or two folders of them, as tests whose goldens are the expected files.
Status run_compare(const CompareRequest& request, BatchOptions batch, TestOptions options);

}  // namespace tintype
