#pragma once

#include "base/diagnostics.hpp"
#include "image/raster.hpp"

#include <functional>
#include <optional>

namespace tintype {

// Arbitrary output variables, which the manual calls data images. They hold what lies at each pixel's centre, and 0
// where nothing was hit.
struct Aovs {
    explicit Aovs(glm::ivec2 size = {}) : depth(size.x, size.y), normal(size.x, size.y), instance(size.x, size.y) {}

    Raster<float> depth{};            // Metres along the view axis.
    Raster<glm::vec3> normal{};       // Unit vectors in world space.
    Raster<std::int32_t> instance{};  // An index into the snapshot's instances, plus 1.
};

class Inspector;
class PassObserver;

struct RenderRequest {
    bool encoded = true;
    bool linear = false;
    bool data = false;
    std::function<void(double)> progress = [](double) {};  // From 0 to 1.
    bool is_test = false;  // Users' vertex positions are checked, and so are the values in the scene's `expect`.
    std::optional<int> samples{};  // In place of the scene's.
    Inspector* inspector = nullptr;
    PassObserver* observer = nullptr;
};

struct Rendering {
    Image8 encoded{};  // Straight alpha.
    ImageF linear{};   // Premultiplied.
    Aovs data = Aovs();

    // Samples that were NaN or infinite, and the first such pixel. They are made finite before they can spread.
    std::int64_t non_finite_samples = 0;
    glm::ivec2 first_non_finite{0};

    bool has_non_finite_position = false;
    std::vector<std::string> unmet_values{};  // A line for each such entry of `expect`.

    bool is_drawn_by_passes = false;  // The two below are then unknown.
    bool shows_a_surface = false;
    bool shows_light = false;  // Some surface is not black.
    Diagnostics warnings{};
};

}  // namespace tintype
