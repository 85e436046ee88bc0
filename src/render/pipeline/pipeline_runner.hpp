#pragma once

#include "render/pipeline/history.hpp"
#include "render/pipeline/pass_run.hpp"

namespace tintype {

// A pipeline's targets and buffers after one frame. The next job of a sequence goes on from there, not from frame 0.
struct Checkpoint {
    int frame = 0;
    PassOutputs outputs{};
};
using CheckpointCache = Cache<Checkpoint>;

struct PipelineResult {
    PassOutputs outputs{};
    StoredTexture image{};  // Empty unless a pass draws it.
    ColorSpace color_space = ColorSpace::display;
};

// Runs users' passes, frame after frame. Everything that steps through frames does so here.
class PipelineRunner {
public:
    // Compiles the passes, and throws bad input for any mistake in them. Pipelines with one `sequence_key` differ only
    // in their time and in what their passes are fed.
    PipelineRunner(Pipeline pipeline, PipelineHost& host, CheckpointCache& checkpoints, std::string sequence_key);

    bool draws_image() const;

    // The objects that the image shows where the scene's camera sees them. There are none if it shows any from
    // elsewhere.
    std::set<const Object*> shown_objects(const SceneSnapshot& snapshot) const;

    // Runs through the frame of `last`. No later call of this job goes back before `earliest_time`.
    PipelineResult run(const PipelineFrame& last, double earliest_time);

    // The same for another sample of the image. Where it can, it reuses the targets of the last result.
    PipelineResult run_again(const PipelineFrame& last, double earliest_time);

private:
    void compile();
    void check_targets_are_written() const;
    void check_steps(int last_frame) const;
    void run_earlier_frames(const PipelineFrame& last, int last_frame, int kept_frame);
    std::string rehearse(const PipelineFrame& last, const std::vector<bool>& recorded);
    void run_frame(int number, const PipelineFrame& last, bool is_last, const std::function<bool(std::size_t)>& is_run);
    void show_to_observer(const CompiledPass& compiled, bool is_start) const;
    PipelineResult run_last_frame(const PipelineFrame& last, bool with_once);

    const Pipeline pipeline_;
    PipelineHost& host_;
    CheckpointCache& checkpoints_;
    std::string sequence_key_;
    std::vector<CompiledPass> passes_;
    History history_;
    PipelineState state_;
};

}  // namespace tintype
