#pragma once

#include "render/core/pass_outputs.hpp"

#include <set>

namespace tintype {

// What a pass has left behind.
struct PassResult {
    std::string name;
    std::string pointer;  // It tells passes of one name apart.
    bool is_start;        // This is frame 0, and the image is of a later frame.
    bool runs_once;
    const PassOutputs& outputs;                    // All targets and buffers. The image is among them as "image".
    std::map<std::string, std::set<int>> written;  // Those whose contents are this pass's work, with their mip levels.
    std::set<std::string> unordered;               // Those of them that depend on the order of its invocations.
    std::set<std::string> read;                    // Those whose earlier contents affect them.
    std::set<std::string> replaced{};              // Those of `written` that keep none of their earlier contents.
};

// Is shown the results of the passes and effects, in their order.
class PassObserver {
public:
    PassObserver() = default;
    PassObserver(const PassObserver&) = delete;
    PassObserver& operator=(const PassObserver&) = delete;
    virtual ~PassObserver() = default;

    // It may be called again with the same name, for another sample, eye or tile.
    virtual void after_pass(const PassResult& result) = 0;
    // For the built-in frame, and for each built-in effect.
    virtual void after_built_in(const std::string& name, const ImageF& picture, bool is_frame) = 0;
};

}  // namespace tintype
