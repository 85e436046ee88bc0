#pragma once

#include "regress/goldens/absent_images.hpp"
#include "regress/testing/test_options.hpp"
#include "regress/testing/test_sources.hpp"

namespace tintype {

// A golden that no input of the run has.
struct Orphan {
    Path path;
    bool is_of_image = false;  // Then any program may have written it.
    bool is_own = true;        // See Golden.
};

// Holds the goldens that exist against a run's inputs.
class GoldenSurvey {
public:
    // Adds a job to `plan` for each image that has a golden and has not been written, unless the run is to prune all of
    // its goldens. Throws bad input if an input is also a golden.
    GoldenSurvey(Plan& plan, const std::vector<TestSource>& sources, GoldenFinder& finder, const TestOptions& options,
                 bool overwrite);

    bool is_claimed(const Path& file) const { return claims_.contains(absolute_normal(file)); }
    bool has_absent_images(const TestSource& source) const { return with_absent_images_.contains(&source); }

    std::vector<Orphan> orphans;

private:
    void claim(const Plan& plan);
    void add_absent_images(Plan& plan, const TestSource& source, const std::vector<Path>& unowned);
    bool add_if_absent(Plan& plan, const TestSource& source, const Path& input, const Path& image, bool may_prune);
    bool belongs_to_project(const Path& name, const Path& file, const TestSource& source) const;

    GoldenFinder& finder_;
    const TestOptions& options_;
    bool overwrite_;
    bool is_whole_project_ = false;
    Claims claims_;
    std::set<const TestSource*> with_absent_images_;
};

}  // namespace tintype
