#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

#include <optional>

namespace tintype {

struct AcceptRequest {
    std::vector<std::string> names{};  // Empty for all that differ.
    Path golden_folder = "golden";
    Path results_folder = "test-results";
    std::optional<std::string> run_id{};  // Results with another are refused.
};

// Makes a run's saved images the goldens. It goes on after a refusal.
Status run_accept(const AcceptRequest& request);

}  // namespace tintype
