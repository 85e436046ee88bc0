#pragma once

#include "batch/jobs/plan.hpp"
#include "regress/goldens/judge.hpp"
#include "regress/results/results.hpp"
#include "regress/testing/test_options.hpp"

// What a test's settings ask of an image, whatever drew it.
namespace tintype {

// For an image of this size. Throws bad input if the mask cannot be read, or if nothing would be compared.
JudgeOptions judge_options(const TestSettings& settings, const TestOptions& options, glm::ivec2 size);

// Throws bad input if a job's mask cannot be read, or does not fit its image. An image that has changed its size since
// its golden was made is left for its test to fail.
void check_masks(const Plan& plan, Shard shard, const TestOptions& options, GoldenFinder& finder);

std::vector<UnmetPixel> unmet_pixels(const TestSettings& settings, const Image8& image, Encoding encoding);

}  // namespace tintype
