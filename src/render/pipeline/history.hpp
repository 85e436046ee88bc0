#pragma once

#include "render/pipeline/compiled_pass.hpp"

namespace tintype {

// Which passes must run in the frames before the last, for their effect on it. The last frame runs them all.
struct History {
    std::vector<bool> in_first_frame;
    std::vector<bool> in_later_frames;
    std::set<std::string> carried;  // The targets and buffers that a frame takes from the one before.

    // Some target or buffer is read before it is written.
    bool has_feedback() const { return std::ranges::count(in_later_frames, true) > 0; }
    bool has_first_frame() const { return std::ranges::count(in_first_frame, true) > 0; }
};

History find_history(const std::vector<CompiledPass>& passes);

}  // namespace tintype
