#pragma once

#include "batch/run/runner.hpp"
#include "render/debug/non_finite_finder.hpp"

namespace tintype {

// What becomes of a NaN or an infinity. One that affects the image is made finite on its way, as by max() or by a
// target of 8 bits, and a finite number in its place would give another image.
enum class Fate { harmless, affects_image, reaches_image };

// An operation that makes a NaN or an infinity from finite inputs, with those of the first time.
struct NonFiniteOrigin {
    Fate fate = Fate::harmless;
    std::vector<std::string> lines{};  // The first starts with FILE:LINE.
    Json json{};
};

struct NonFiniteSearch {
    std::unique_ptr<NonFiniteFinder> finder{};
    Rendering rendering{};
    std::vector<NonFiniteOrigin> origins{};  // In the order of the calls.
};

// Draws the job once to find them all, and again as far as their inputs and their fates need it. `request` is for the
// first rendering, which has only the focus's pixel unless `keeps_picture`.
NonFiniteSearch find_non_finite(const ActiveJob& active, const Focus& focus, RenderRequest request = {},
                                bool keeps_picture = false);

// Renders with an inspector. The result is empty if the inspector has ended that early.
Rendering render_inspected(const ActiveJob& active, Inspector& inspector, RenderRequest request = {});

}  // namespace tintype
