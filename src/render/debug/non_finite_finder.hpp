#pragma once

#include "render/debug/tracer.hpp"

namespace tintype {

// Looks for the first operation that makes a NaN or an infinity: in the first call, in its earliest stage, and in the
// invocation with the lowest number. It then ends the rendering.
class NonFiniteFinder : public Inspector {
public:
    struct Finding {
        glsl::Site operation;
        int call;
        Focus invocation;
        std::string place;
    };

    explicit NonFiniteFinder(Focus focus) : Inspector({glsl::ProbeMode::find_non_finite}), focus_(std::move(focus)) {}

    std::optional<Finding> finding;
    std::optional<Tracer> explainer;  // It gets the operation's inputs, if the draw can be repeated at once.

    Tracer& make_explainer();
    Inspector* follower() override { return explainer ? &*explainer : nullptr; }

    bool probes_stage(glsl::Stage stage) const override { return focus_.includes(stage); }
    bool needs_every_frame() const override { return true; }

private:
    bool wants(const UserCall& call) const override;
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing& probing, const gl::Buffer& buffer) override;

    Focus focus_;
};

}  // namespace tintype
