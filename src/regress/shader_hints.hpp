#pragma once

#include "batch/run/runner.hpp"
#include "compare/compare.hpp"
#include "regress/fingerprints.hpp"

// What a failed test says about users' shaders. Each function may draw the job again.
namespace tintype {

// None unless the scene has passes or effects of its own.
std::vector<Fingerprint> take_fingerprints(const ActiveJob& active);

// Lines that name the statement behind a NaN or an infinity in the rendering, if a user's shader made it.
std::vector<std::string> non_finite_notes(const ActiveJob& active, const Rendering& rendering);

// The failing pixel that differs most.
std::optional<glm::ivec2> worst_pixel(const AnyImage& expected, const AnyImage& actual, const Comparison& comparison);

// The command that traces a pixel of the job. `arguments` are the run's options that change scenes.
std::string debug_command(const Job& job, const std::vector<std::string>& arguments, glm::ivec2 pixel);

}  // namespace tintype
