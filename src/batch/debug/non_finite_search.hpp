#pragma once

#include "batch/run/runner.hpp"
#include "render/debug/non_finite_finder.hpp"

namespace tintype {

// The operation that makes the first NaN or infinity, with its inputs.
struct NonFiniteOrigin {
    glsl::Site operation{};
    std::vector<std::string> lines{};  // The first starts with FILE:LINE.
    Json json{};
};

// Draws the job once to find it, and again for its inputs.
std::optional<NonFiniteOrigin> find_non_finite(const ActiveJob& active, const Focus& focus);

// Renders with an inspector. The result is empty if the inspector has ended that early.
Rendering render_inspected(const ActiveJob& active, Inspector& inspector, RenderRequest request = {});

}  // namespace tintype
