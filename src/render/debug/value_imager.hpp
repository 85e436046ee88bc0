#pragma once

#include "render/debug/tracer.hpp"

namespace tintype {

// Gathers an expression's last value in the fragment that is seen at each pixel, or in each invocation of a compute
// shader. If several passes have the expression, the last one counts.
class ValueImager : public Inspector {
public:
    ValueImager(const glsl::Watch& watch, Focus focus)
        : Inspector({glsl::ProbeMode::show, {watch}}), focus_(std::move(focus)) {}

    // Top row first. A number fills red, green and blue. Unless the value has four components, alpha is 1 where the
    // line ran. Elsewhere all is 0.
    ImageF image;
    Raster<std::uint8_t> has_value;
    int components = 0;

    bool probes_stage(glsl::Stage stage) const override { return stage >= glsl::Stage::fragment; }
    void end_run() override;

private:
    bool wants(const UserCall& call) const override {
        return !pass.earlier_frame && call.is_main_view && focus_.includes(pass);
    }
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing&, const gl::Buffer&) override {}

    Focus focus_;
    gl::Buffer buffer_;  // While a run is under way.
    glm::ivec2 size_{0};
    bool is_upside_down_ = false;
};

}  // namespace tintype
