#pragma once

#include "render/lighting/scene_lighting.hpp"
#include "render/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// One flat image that a camera takes: its only one, an eye's, or a face of a panorama.
struct SubView {
    glm::ivec2 size;
    std::function<Viewpoint(const Viewpoint& camera)> aim;
};

// The accumulation loop. Each sample has its own place in the pixel, on the lens, in the shutter's time and on the
// lights.
class SampleLoop {
public:
    SampleLoop(World& world, Workshop& workshop, Rendering& findings);

    const RenderScene& render_scene() const { return *at_scene_time_.render_scene; }

    // Through the pixels' centres, at the scene's time.
    View plain_view(const SubView& sub_view, Rect region) const;

    ImageF integrate(const SubView& sub_view, Rect region, const std::function<void(int)>& on_samples);
    Aovs data(const SubView& sub_view, Rect region);

    // See EffectContext::Sources.
    ImageF motion(const SubView& sub_view, Rect region, double shutter);

private:
    struct TimeSample {
        Viewpoint camera;
        Camera camera_settings;
        std::shared_ptr<const RenderScene> render_scene;
        std::unique_ptr<SceneLighting> lighting;
    };

    TimeSample make_time_sample(const SceneSnapshot& snapshot, const Viewpoint& camera);
    // `pose` receives the scene at that time if it has to be built again, and must outlive the result.
    TimeSample time_sample_at(double time, SceneSnapshot& snapshot);
    void set_up_lighting(TimeSample& time_sample, int samples, int variation);
    static View view_of(const RenderScene& render_scene, const Viewpoint& eye, const SubView& sub_view, Rect region,
                        Sample sample);

    World& world_;
    Workshop& workshop_;
    Rendering& findings_;
    TimeSample at_scene_time_;
    bool contents_change_ = false;  // While the shutter is open.
    bool is_blurred_ = false;
};

}  // namespace tintype
