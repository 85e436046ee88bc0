#pragma once

#include "regress/goldens/provenance.hpp"
#include "regress/testing/test_job.hpp"

// What `test --changed` needs to tell that a job would pass, without drawing it.
namespace tintype {

// A hash of all that a verdict depends on besides the goldens: the scene, its files, the options, the platform and this
// build. The job's files must have been read.
std::string test_key(const ActiveJob& active, const TestOptions& options, const Provenance& platform);

// A hash of the key and of the goldens, for the results of a test that passed.
std::string success_key(const std::string& test_key, const std::vector<std::string>& golden_hashes);

// The job's success key, if these very goldens have passed with this `key` or were made with it.
std::optional<std::string> known_success(const Job& job, const TestOptions& options, const std::string& key);

}  // namespace tintype
