#pragma once

#include "base/diagnostics.hpp"
#include "base/files.hpp"

#include <optional>

namespace tintype {

struct AcceptRequest {
    std::vector<std::string> names{};     // Empty for all tests that did not pass.
    std::optional<Path> golden_folder{};  // By default the run's, if that lies beneath the working folder.
    Path results_folder = "test-results";
    std::optional<std::string> run_id{};  // If set, results with another run id are refused.
    std::string platform{};
    bool is_platform_typed = false;  // And not from the environment.
    bool as_alternative = false;
};

// Makes a run's saved images the goldens. If one test cannot be accepted, it continues with the others.
Status run_accept(AcceptRequest request);

}  // namespace tintype
