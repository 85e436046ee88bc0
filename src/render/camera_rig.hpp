#pragma once

#include "render/lighting/light_rig.hpp"
#include "render/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

// One flat image that a camera takes: its only one, an eye's, or a face of a panorama.
struct Plate {
    glm::ivec2 size;
    std::function<Viewpoint(const Viewpoint& camera)> aim;
};

// The accumulation loop. Each sample has its own place in the pixel, on the lens, in the shutter's time and on the
// lights.
class CameraRig {
public:
    CameraRig(World& world, Workshop& workshop, Rendering& findings);

    const Stage& stage() const { return *present_.stage; }

    // Through the pixels' centres, at the scene's time.
    View plain_view(const Plate& plate, Rect region) const;

    ImageF mean_of_samples(const Plate& plate, Rect region, const std::function<void(int)>& on_samples);
    DataImages data(const Plate& plate, Rect region);

    // See EffectContext::Sources.
    ImageF motion(const Plate& plate, Rect region, double shutter);

private:
    struct Moment {
        Viewpoint camera;
        Camera camera_settings;
        std::shared_ptr<const Stage> stage;
        std::unique_ptr<LightRig> rig;
    };

    Moment make_moment(const Pose& pose, const Viewpoint& camera);
    // `pose` receives the scene at that time if it has to be built again, and must outlive the result.
    Moment moment_at(double time, Pose& pose);
    void light(Moment& moment, int samples, int variation);
    static View view_of(const Stage& stage, const Viewpoint& eye, const Plate& plate, Rect region, Sample sample);

    World& world_;
    Workshop& workshop_;
    Rendering& findings_;
    Moment present_;
    bool contents_change_ = false;  // While the shutter is open.
    bool is_blurred_ = false;
};

}  // namespace tintype
