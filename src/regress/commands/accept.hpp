#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

#include <optional>

namespace tintype {

struct AcceptRequest {
    std::vector<std::string> names{};  // Empty for all tests that did not pass.
    Path golden_folder = "golden";
    Path results_folder = "test-results";
    std::optional<std::string> run_id{};  // If set, results with another run id are refused.
};

// Makes a run's saved images the goldens. If one test cannot be accepted, it continues with the others.
Status run_accept(const AcceptRequest& request);

}  // namespace tintype
