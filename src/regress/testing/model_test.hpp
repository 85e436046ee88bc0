#pragma once

#include "regress/models/model_comparison.hpp"
#include "regress/testing/test_options.hpp"

namespace tintype {

// The review of two models as a test, whose images are the views that changed.
Outcome model_outcome(const Job& job, const ModelReview& review, const TestSettings& settings,
                      const TestOptions& options);

}  // namespace tintype
