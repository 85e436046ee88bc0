#pragma once

#include "render/core/rendering.hpp"
#include "render/drawables/scene_builder.hpp"
#include "render/effects/backdrop.hpp"
#include "render/pipeline/pipeline_runner.hpp"
#include "world/world.hpp"

namespace tintype {

struct ImageResources {
    SceneBuilder& builder;
    LightingResources lighting;
    const Backdrop& backdrop;
    CheckpointCache& checkpoints;
};

// Runs the scene's `compute` and `passes`. While it exists, the builder gives their results to the materials.
class ScenePasses : private PipelineHost {
public:
    // `result` is told of samples that are not finite.
    ScenePasses(World& world, const ImageResources& image_resources, Rendering& result);
    ~ScenePasses() override;

    bool draws_image() const { return runner_.draws_image(); }

    // The scene without the objects that the passes leave out of the image.
    SceneSnapshot shown_snapshot() const;

    // The mean of the image's samples, as the passes wrote them.
    ShaderValues image(const std::function<void(int)>& on_samples);

private:
    const PipelineResult& result_at(const SceneSnapshot& snapshot, const Viewpoint& camera);
    double earliest_time() const;
    gl::Texture built_in_frame(const SceneSnapshot& snapshot, const Viewpoint& camera, ColorSpace color_space,
                               const PassOutputs& outputs);

    PipelineFrame frame_at(double time, const PipelineFrame& last) override;
    std::vector<std::string> image_names() const override { return {"@render"}; }
    std::optional<gl::Texture> find_image(const std::string& name, const SourceLocation& location,
                                          ColorSpace color_space, const PipelineFrame& frame,
                                          const PassOutputs& outputs) override;
    std::variant<glm::vec4, gl::Texture> background(ColorSpace color_space, const PipelineFrame& frame) override;
    gl::Target draw_materials(const SceneSnapshot& snapshot, const ViewSettings& settings, const FrameOptions& options,
                              const PassOutputs& outputs) override;

    World& world_;
    ImageResources image_resources_;
    Rendering& rendering_;
    PipelineRunner runner_;
    std::optional<std::pair<double, PipelineResult>> last_result_;  // With its time.
    const PassOutputs* outputs_so_far_ = nullptr;                   // While a pass draws built-in materials.
};

}  // namespace tintype
