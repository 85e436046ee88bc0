#pragma once

#include "render/pipeline/lit_scene.hpp"
#include "render/pipeline/pipeline_plan.hpp"

namespace tintype {

// The scene as the steps of one frame see it, in one sample.
struct PipelineFrame {
    std::shared_ptr<const SceneSnapshot> snapshot{};
    Viewpoint camera{};
    double time = 0;
    Sample sample{};     // Its jitter is in the image's pixels.
    glm::dvec2 lens{0};  // The sample's place on each camera's lens, in the unit disc.
    std::shared_ptr<const SceneSnapshot>
        with_moved_lights{};  // If lights have a size, they move from sample to sample.
    std::function<Viewpoint(const Viewpoint&)> aim = std::identity();  // From the camera to the eye that is drawn.
    const PipelineFrame* last = nullptr;                               // In an earlier frame of a simulation.
    const View* effect_view = nullptr;  // An effect has no camera. It draws this view, which may be a tile.

    // `snapshot` must outlive it.
    static PipelineFrame of(const SceneSnapshot& snapshot, const Viewpoint& camera) {
        return {{std::shared_ptr<void>(), &snapshot}, camera, snapshot.time};
    }

    int number() const { return snapshot->scene->frame_at(time); }
    std::optional<int> earlier_number() const { return last != nullptr ? std::optional(number()) : std::nullopt; }
    const SceneSnapshot& lit_snapshot() const { return with_moved_lights ? *with_moved_lights : *snapshot; }
    PipelineFrame seen_by(const UserPass& pass) const;  // See UserPass::is_frozen.
};

// The steps that must run again for each sample, and all that they write.
struct Variation {
    std::vector<bool> steps{};
    std::set<std::string> written{};
    bool has_feedback = false;  // They change what their frame started from, so each sample starts again.
};

// What the steps of a plan share while they run.
struct PipelineState {
    const PipelinePlan& plan;
    const DrawResources resources;
    const PassOutputs outside{};  // For an effect: the scene's own targets and buffers.
    // Whoever runs a step first draws those of these that the step reads.
    std::map<std::string, StoredTexture> images{};
    std::variant<glm::vec4, gl::Texture> background{};  // What the image holds before any pass draws it.

    PassOutputs outputs{};
    bool image_is_light = false;
    Variation variation{};
    std::map<const CompiledPass*, std::shared_ptr<LitScene>> scenes{};  // Those that later samples draw again.

    RenderContext& gpu() const { return resources.gpu; }
    UserShaderState& shaders() const { return resources.state; }
    ShaderResources shader_resources(const PipelineFrame& frame) const {
        return resources.with(*frame.snapshot->scene, outputs);
    }

    void reset();  // Gives the targets and buffers their first contents.
    void start_frame();
    PassOutputs without_image() const;
};

}  // namespace tintype
