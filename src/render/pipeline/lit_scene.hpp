#pragma once

#include "render/core/rendering.hpp"
#include "render/drawables/scene_builder.hpp"
#include "render/passes/frame.hpp"
#include "render/rays/ray_scene.hpp"

namespace tintype {

// A pipeline's targets and buffers after one frame. The next job of a sequence goes on from there, not from frame 0.
struct Checkpoint {
    int frame = 0;
    PassOutputs outputs{};
};

using CheckpointCache = Cache<Checkpoint>;

// What the steps of a job draw with.
struct DrawResources : LightingResources {
    CheckpointCache& checkpoints;
    Rendering& result;  // It is told of samples that are not finite.
};

// The objects at one time with their lights, ready to be drawn by raster or by rays.
class LitScene {
public:
    // Baking takes long, so `check` and a pass that draws only depth do without it.
    enum class BakedLights { traced, left_out };

    // The level of detail suits `camera` with an image `height` pixels high. Materials may read `outputs`.
    LitScene(const DrawResources& resources, std::shared_ptr<const SceneSnapshot> snapshot, const Viewpoint& camera,
             int height, const PassOutputs& outputs, BakedLights baked = BakedLights::traced);

    const RenderScene& render_scene() const { return *render_scene_; }
    Traced traced() const { return traced_; }

    // Fits the shadows to a camera. Only check() and render_scene() can do without it.
    void light_for(const ViewSettings& view, const Camera& camera);
    bool is_lit() const { return lighting_ != nullptr; }
    SceneLighting& lighting() { return *lighting_; }

    // Makes them at the first call. Of `times` scenes that share the photons, this one is number `index`.
    const trace::LitShapes& rays(int index = 0, int times = 1);

    // One sample, as linear premultiplied colour and depth. The lighting must have been prepared for it.
    gl::Target draw(const View& view, const FrameOptions& options = {});
    // Throws the errors that draw() would throw, and draws nothing.
    void check(const View& view);

private:
    DrawResources resources_;
    std::shared_ptr<const SceneSnapshot> snapshot_;
    std::unique_ptr<const RenderScene> render_scene_;
    Traced traced_;
    std::unique_ptr<SceneLighting> lighting_;
    std::unique_ptr<trace::LitShapes> rays_;
};

}  // namespace tintype
