#pragma once

#include "render/debug/tracer.hpp"

namespace tintype {

// Finds every operation that makes a NaN or an infinity from finite inputs, in any frame and any part of a target.
class NonFiniteFinder : public Inspector {
public:
    // An operation where it first does so: in the first call, and in the invocation with the lowest number.
    struct Finding {
        glsl::Site operation;
        int call;
        RunningPass pass;
        Focus invocation;
        std::string place;
        std::optional<Trace> trace{};  // Its inputs and its result, if the draw could be repeated at once.
    };

    explicit NonFiniteFinder(Focus wanted);

    std::vector<Finding> findings;

    // A tracer for a finding's inputs. Those for the findings from `first` on share their programs.
    std::unique_ptr<Tracer> explainer(const Finding& finding, std::size_t first = 0) const;

    bool probes_stage(glsl::Stage stage) const override { return focus.includes(stage); }
    bool needs_every_frame() const override { return true; }
    void follow_up(const std::function<void(Inspector&)>& draw_again) override;

private:
    bool wants(const UserCall& call) const override;
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing& probing, const gl::Buffer& buffer) override;

    std::size_t first_to_explain_ = 0;
};

// Draws the job with a finite number in place of each NaN and infinity that some of a finder's operations make.
class NonFiniteReplacer : public Inspector {
public:
    // `finder` must outlive it. `replaced` has an entry for each of its findings. If `wanted` is a pixel, the last pass
    // may draw only that one.
    NonFiniteReplacer(const NonFiniteFinder& finder, std::vector<bool> replaced, Focus wanted);

    bool samples_rows = false;  // The last pass of a large image draws only an eighth of its rows.

    bool needs_every_frame() const override;

private:
    bool wants(const UserCall&) const override {
        return focus.includes(pass) && (!pass.earlier_frame || needs_every_frame());
    }
    gl::Buffer prepare(Probing& probing) override;
    void collect(const Probing&, const gl::Buffer&) override {}

    const NonFiniteFinder& finder_;
    std::vector<bool> replaced_;
};

}  // namespace tintype
