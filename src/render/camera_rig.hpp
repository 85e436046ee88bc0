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
        std::unique_ptr<Stage> stage;
        std::unique_ptr<LightRig> rig;
    };

    Moment make_moment(const Pose& pose, const Viewpoint& camera);
    void light(Moment& moment, int samples, int variation);
    static View view_of(const Stage& stage, const Viewpoint& eye, const Plate& plate, Rect region, Sample sample);

    World& world_;
    Workshop& workshop_;
    Rendering& findings_;
    Moment present_;
};

}  // namespace tintype
