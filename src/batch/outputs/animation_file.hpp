#pragma once

#include "batch/jobs/load.hpp"
#include "batch/outputs/output_targets.hpp"

namespace tintype {

// Like job_key(), but the same for all frames of the sequence.
std::string animation_key(JobScene scene, World& world, const Sequence& sequence);

// Runs in a worker. It puts all that the parent needs of one frame into `outcome`.
void store_frame(Outcome& outcome, const OutputTarget& target, const Image8& image, double fps,
                 const std::string& note);

// Collects the frames of one WebP or GIF file in the parent.
class AnimationFile {
public:
    AnimationFile(OutputTarget target, const Sequence& sequence) : target_(std::move(target)), sequence_(sequence) {}

    // Returns the file once every frame has come, unless one has failed or was up to date. Throws bad input past the
    // limit of its size.
    std::optional<OutputFile> add(int frame, const Outcome& outcome);

private:
    OutputTarget target_;
    Sequence sequence_;
    std::map<int, std::string> frames_;
    std::size_t bytes_ = 0;
    bool is_abandoned_ = false;
};

}  // namespace tintype
