#pragma once

#include "regress/goldens/judge.hpp"
#include "regress/results/results.hpp"
#include "regress/testing/test_options.hpp"

namespace tintype {

// How the image differs from its closest golden and what would pass it, or that there is no golden.
std::vector<std::string> judgement_notes(const Judgement& judgement, const Goldens& goldens, const Job& job,
                                         const TestOptions& options);

// Notes on the objects, the inputs and the pass that are behind a failure, which `details` gets too. It may draw the
// job again.
std::vector<std::string> find_causes(const Judgement& judgement, const Provenance& now, const ActiveJob& active,
                                     const Rendering& rendering, const TestOptions& options, TestDetails& details);

}  // namespace tintype
