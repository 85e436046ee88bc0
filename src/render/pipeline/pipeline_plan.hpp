#pragma once

#include "render/pipeline/history.hpp"

namespace tintype {

// A list of passes as steps that are compiled, and that each say what they read and write. Making it draws nothing.
class PipelinePlan {
public:
    // The passes are the scene's, unless they are those of the named `effect`. Throws bad input for a mistake in them,
    // and if they are past the limits.
    PipelinePlan(Pipeline passes, const ShaderResources& resources, glm::ivec2 image_size,
                 const std::string& effect = {});
    PipelinePlan(const PipelinePlan&) = delete;
    PipelinePlan& operator=(const PipelinePlan&) = delete;

    // If not, the last step is the built-in frame.
    bool is_drawn_by_passes() const { return !steps.back().is_built_in_frame; }
    // Whether some step samples a texture of this name, such as "@render".
    bool reads(const std::string& name) const;
    // The objects that the image shows where the scene's camera sees them. There are none if it shows any from
    // elsewhere.
    SceneSnapshot shown_part(SceneSnapshot snapshot) const;
    // Throws bad input if the passes would run too often on the way to this frame.
    void check_runs(const Scene& scene, int last_frame) const;

    const Pipeline pipeline;
    const glm::ivec2 size;
    std::vector<CompiledPass> steps;
    History history;
    const CompiledPass* last_light = nullptr;       // Of the steps that draw light.
    std::optional<ColorSpace> image_color_space{};  // That of the last step that draws it, unless that draws light.
    bool covers_background = false;                 // So the ground must go behind the finished image.

private:
    void compile(const ShaderResources& resources, const std::string& effect);
    void end_with_built_in_frame(const ShaderResources& resources);
    void plan_image(const Scene& scene);
    void check_targets_are_written() const;
};

}  // namespace tintype
