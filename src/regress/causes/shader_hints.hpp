#pragma once

#include "batch/run/runner.hpp"
#include "regress/causes/fingerprints.hpp"

// What a failed test says about users' shaders. Each function may draw the job again.
namespace tintype {

// Those that 0.3.0 put into its goldens, whatever the samples of their images.
std::vector<Fingerprint> fingerprints_of_one_sample(const ActiveJob& active);

// Lines that name the statements behind a NaN or an infinity in the rendering, if a user's shader made it.
std::vector<std::string> non_finite_notes(const ActiveJob& active, const Rendering& rendering);

// A line with a command that traces the first suspect that has source, or without suspects the worst pixel. It is empty
// if nothing there can be traced. `arguments` are the run's options that change scenes.
std::string debug_hint(const ActiveJob& active, const std::vector<std::string>& arguments, glm::ivec2 worst_pixel,
                       const std::vector<Suspect>& suspects, bool is_same_platform);

}  // namespace tintype
