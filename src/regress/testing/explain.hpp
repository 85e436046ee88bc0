#pragma once

#include "regress/goldens/judge.hpp"
#include "regress/results/results.hpp"

namespace tintype {

// How the image differs from its golden, which lies at `golden` below `folder`, or that there is none.
std::vector<std::string> judgement_notes(const Judgement& judgement, const Path& folder, const Path& golden);

// Notes on the objects, the inputs and the pass that are behind a failure, which `details` gets too. It may draw the
// job again. `arguments` are the run's options that change scenes.
std::vector<std::string> find_causes(const Judgement& judgement, const Provenance& now, const ActiveJob& active,
                                     const Rendering& rendering, const std::vector<std::string>& arguments,
                                     TestDetails& details);

}  // namespace tintype
