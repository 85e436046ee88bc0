#pragma once

#include "batch/run/runner.hpp"
#include "render/debug/tracer.hpp"

namespace tintype {

struct DebugOptions {
    Focus focus{};
    std::vector<glsl::Watch> printed{};
    std::optional<glsl::Watch> shown{};
    bool finds_non_finite = false;
    Path output{};  // For what is shown, or else for the picture as it is drawn with the probes.
};

// Looks inside the shaders of one job. The status is `different` if it finds a NaN or an infinity.
Status run_debug(BatchOptions batch, const DebugOptions& options);

}  // namespace tintype
