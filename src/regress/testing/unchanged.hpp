#pragma once

#include "regress/goldens/golden_finder.hpp"
#include "regress/testing/test_options.hpp"

// What `test --changed` needs to tell that a job would pass, without drawing it.
namespace tintype {

// A hash of all that a verdict depends on besides the goldens. `source` stands for what makes the image, and the
// settings and this build are added. `block` is the job's `test` block, or null.
std::string test_key(const std::string& source, const Json* block, const TestSettings& settings,
                     const TestOptions& options);

// A hash of the key and of the goldens, for the results of a test that passed.
std::string success_key(const std::string& test_key, std::span<const Goldens> all);

// The outcome `unchanged`, if the options ask for it, and these very goldens have passed with this `key` or each image
// has one that `is_proof` takes.
std::optional<Outcome> known_success(const std::string& key, std::span<const Goldens> all, const TestOptions& options,
                                     const std::function<bool(const Golden&)>& is_proof);

}  // namespace tintype
