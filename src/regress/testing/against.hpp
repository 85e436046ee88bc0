#pragma once

#include "regress/testing/test_options.hpp"

#include <unordered_map>

namespace tintype {

// The tests of a git revision, which take the place of goldens.
class RevisionTests {
public:
    // `plan` gives the jobs of the files that it sees. Throws bad input.
    RevisionTests(const Path& folder, const TestOptions& options, const std::function<Plan()>& plan);

    // The names of those that `now` lacks, in this shard.
    std::vector<std::string> gone_from(const Plan& now, Shard shard) const;

    // Runs in a worker.
    Outcome test(const Job& job, Worker& worker);

private:
    Outcome test_image(const Job& job, const std::optional<Job>& old, Worker& worker);
    Outcome test_drawn(const ActiveJob& active, const Job& old, Worker& worker);

    const TestOptions& options_;
    Revision revision_;
    Plan plan_;
    std::unordered_multimap<std::string, std::size_t> by_name_;
};

}  // namespace tintype
