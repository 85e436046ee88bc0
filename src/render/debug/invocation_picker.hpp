#pragma once

#include "render/debug/inspector.hpp"

namespace tintype {

// Where the values in one output of a pass have changed, as far as that is known.
struct ChangedPlace {
    int level = 0;
    int slice = 0;
    glm::ivec2 size{0};                                                      // Of that level.
    glm::ivec2 middle{0};                                                    // From the top left.
    std::function<int(glm::ivec2)> evidence = [](glm::ivec2) { return 0; };  // How much suggests that a texel has.
    std::int64_t buffer_words = 0;  // If it is a buffer. Its words then fill the rows, four to a texel.
};

// Chooses, of the invocations of a pass that can be traced, the one that is most likely to show a change.
class InvocationPicker : public Inspector {
public:
    // `worst_pixel` is of the image. Without a pass's name, it chooses among those that draw a picture of the image.
    InvocationPicker(const std::string& pass_name, bool runs_once, ChangedPlace change, glm::ivec2 worst_pixel);

    std::optional<Focus> picked;

    bool probes_stage(glsl::Stage stage) const override {
        return stage == glsl::Stage::vertex || stage >= glsl::Stage::fragment;
    }
    bool needs_every_frame() const override { return runs_once_; }
    void end_run() override;

private:
    // Greater is better: whether it is a pixel or a compute invocation, whether it is in the changed part of the
    // target, the evidence, and its nearness.
    using Rank = std::tuple<bool, bool, int, double>;

    bool wants(const UserCall& call) const override;
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing&, const gl::Buffer&) override {}

    bool is_in_changed_part() const;
    Rank rank_of(glm::ivec2 texel, glm::ivec2 size, glm::ivec2 ideal) const;
    glm::ivec2 ideal_texel(glm::ivec2 size) const;
    std::int64_t ideal_element(std::int64_t count) const;
    void offer(Rank rank, Focus::Kind kind, glm::ivec3 id);
    void offer_invocations(const Probing& probing);
    void offer_pixel(glm::ivec2 texel, glm::ivec2 ideal);

    bool runs_once_;
    ChangedPlace change_;
    glm::ivec2 worst_pixel_;
    Rank best_;
    gl::Buffer buffer_;  // While a run is under way.
    glm::ivec2 size_{0};
    int vertices_ = 1;
};

}  // namespace tintype
