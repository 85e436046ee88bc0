#pragma once

#include "base/diagnostics.hpp"
#include "image/raster.hpp"
#include "world/snapshot.hpp"

#include <functional>
#include <optional>

namespace tintype {

// Arbitrary output variables, which the manual calls data images. They hold what lies at each pixel's centre, and 0
// where nothing was hit.
struct Aovs {
    Raster<float> depth{};            // Metres along the view axis.
    Raster<glm::vec3> normal{};       // Unit vectors in world space.
    Raster<std::int32_t> instance{};  // An index into the snapshot's instances, plus 1.
    Raster<std::int32_t> copy{};      // See MeshInstance::copy_number(). This and the next are empty unless asked for.
    Raster<glm::vec3> albedo{};       // The base colour, linear.

    // Calls `visit` with a pointer to each member that this one has pixels in.
    void for_each_layer(const auto& visit) const {
        const auto visit_if_present = [&](auto layer) {
            if ((this->*layer).count() > 0) visit(layer);
        };
        visit_if_present(&Aovs::depth);
        visit_if_present(&Aovs::normal);
        visit_if_present(&Aovs::instance);
        visit_if_present(&Aovs::copy);
        visit_if_present(&Aovs::albedo);
    }
};

// Each costs one more pass.
struct OptionalAovs {
    bool copy = false;
    bool albedo = false;
};

// Like Aovs::instance, for a snapshot in which no mesh spans two parts.
struct PartImage {
    Raster<std::int32_t> instance{};
    SceneSnapshot snapshot{};
};

class Inspector;
class PassObserver;

struct RenderRequest {
    bool encoded = true;
    bool linear = false;
    bool data = false;
    OptionalAovs optional_data{};  // This and the next need `data`.
    bool parts = false;
    // For an image that passes draw: fills only `parts`, and with only the objects that they show, if there are any.
    bool shown_objects = false;
    std::function<void(double)> progress = [](double) {};  // From 0 to 1.
    bool is_test = false;  // Users' vertex positions are checked, and so are the values in the scene's `expect`.
    std::optional<int> samples{};  // In place of the scene's.
    Inspector* inspector = nullptr;
    PassObserver* observer = nullptr;
};

struct Rendering {
    Image8 encoded{};  // Straight alpha.
    ImageF linear{};   // Premultiplied.
    Aovs data{};
    PartImage parts{};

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
