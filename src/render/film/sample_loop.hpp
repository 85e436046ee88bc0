#pragma once

#include "render/core/rendering.hpp"
#include "render/drawables/scene_builder.hpp"
#include "render/film/sub_view.hpp"
#include "render/rays/ray_scene.hpp"
#include "world/world.hpp"

namespace tintype {

// Draws the scene once for each sample, and averages the results. Each sample has its own position in the pixel, on the
// lens and on the lights, and its own time in the shutter's interval.
class SampleLoop {
public:
    // `result` is told of samples that are not finite.
    // `snapshot` must outlive it.
    SampleLoop(World& world, const SceneSnapshot& snapshot, const Viewpoint& camera, SceneBuilder& builder,
               const LightingResources& resources, Rendering& result);

    // At the snapshot's time.
    const RenderScene& render_scene() const { return *at_scene_time_.render_scene; }

    // The mean of all samples in `region`. `on_samples` is called with the number that each pass has added.
    ImageF integrate(const SubView& sub_view, Rect region, const std::function<void(double)>& on_samples);

private:
    // The scene and the camera at one time.
    struct TimeSample {
        Viewpoint camera;
        Camera camera_settings;
        std::shared_ptr<const RenderScene> render_scene;
        std::unique_ptr<SceneLighting> lighting{};
        std::unique_ptr<RayScene> rays{};
    };
    using DrawSample = std::function<void(int index, TimeSample& now, const View& view)>;

    TimeSample make_time_sample(const SceneSnapshot& snapshot, const Viewpoint& camera);
    // If the scene has to be built again, it goes into `snapshot`, which must outlive the result.
    TimeSample time_sample_at(double time, SceneSnapshot& snapshot);
    void set_up_lighting(TimeSample& time_sample);
    void for_each_sample(const SubView& sub_view, Rect region, int count, const DrawSample& draw);
    ImageF integrate_traced(const SubView& sub_view, Rect region, const std::function<void(double)>& on_samples);

    World& world_;
    SceneBuilder& builder_;
    LightingResources resources_;
    Rendering& result_;
    TimeSample at_scene_time_;
    Traced traced_;
    bool contents_change_ = false;  // Something other than the camera moves while the shutter is open.
    bool is_blurred_ = false;       // Anything does.
};

// The lighting of a scene for one camera.
LightingSettings lighting_settings(const RenderScene& render_scene, const ViewSettings& view, const Camera& camera,
                                   Traced traced);

}  // namespace tintype
