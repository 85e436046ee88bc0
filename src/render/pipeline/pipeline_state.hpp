#pragma once

#include "render/pipeline/pipeline_host.hpp"
#include "render/user_shaders/user_program.hpp"

namespace tintype {

// What the passes of a pipeline share while they run.
struct PipelineState {
    PipelineHost& host;
    const Pipeline& pipeline;
    PassOutputs outputs{};
    std::map<std::string, std::unique_ptr<UserProgram>> material_programs{};  // By the material's pointer.

    // These start anew with each frame.
    std::optional<int> earlier_frame{};  // Its number, unless it is the last.
    std::map<std::string, StoredTexture> host_images{};
    bool has_image = false;
    ColorSpace image_color_space = ColorSpace::display;  // That of the last pass that drew the image.

    // In a rehearsal the passes are fed and checked, but not run. What they are fed is appended to the text.
    std::string* rehearsal = nullptr;
};

}  // namespace tintype
