#pragma once

#include "batch/run/runner.hpp"
#include "render/debug/tracer.hpp"

namespace tintype {

struct DebugOptions {
    Focus focus{};
    std::vector<glsl::Watch> printed{};
    std::optional<glsl::Watch> shown{};
    bool finds_non_finite = false;
    Path output{};                         // For what is shown, or else for the picture as it is drawn with the probes.
    std::optional<std::string> against{};  // A git revision, whose trace is held against this one.
};

// Looks inside the shaders of one job. The status is `different` if it finds a NaN or an infinity, or a value that
// differs from the revision's.
Status run_debug(BatchOptions batch, const DebugOptions& options);

}  // namespace tintype
