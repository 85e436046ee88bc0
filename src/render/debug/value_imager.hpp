#pragma once

#include "render/debug/inspector.hpp"
#include "render/debug/probed_value.hpp"

namespace tintype {

// Gathers an expression's last value in the fragment that is seen at each pixel, or in each invocation of a compute
// shader. If several passes have the expression, the last one that runs it counts.
class ValueImager : public Inspector {
public:
    ValueImager(const glsl::Watch& watch, Focus wanted)
        : Inspector({glsl::ProbeMode::show, {watch}}, std::move(wanted)) {}

    // Top row first. A number fills red, green and blue. Unless the value has four components, alpha is 1 where the
    // line ran. Elsewhere all is 0.
    ImageF image;
    Raster<std::uint8_t> has_value;
    int components = 0;
    std::string pass_name;  // These three say what the image is of.
    std::string place;
    Json::Object part;

    bool probes_stage(glsl::Stage stage) const override { return stage >= glsl::Stage::fragment; }
    void end_run() override;

private:
    bool wants(const UserCall& call) const override {
        return !pass.earlier_frame && call.is_main_view && focus.includes(pass);
    }
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing&, const gl::Buffer&) override {}

    gl::Buffer buffer_;  // While a run is under way.
    glm::ivec2 size_{0};
    bool is_upside_down_ = false;
};

}  // namespace tintype
