#pragma once

#include "render/shadows/light_shadows.hpp"
#include "render/shadows/sky_shadows.hpp"

namespace tintype {

struct RigSettings {
    std::vector<Light> lights{};
    std::optional<Environment> environment{};
    std::optional<Fog> fog{};
    ShadowScope scope{};
    int samples = 1;    // That will be drawn with this rig,
    int variation = 0;  // and if that is one of many, which.
};

// A stage's lights, environment and fog, with their shadows. Only what changes from sample to sample is made again.
class LightRig {
public:
    LightRig(Workshop& workshop, const Stage& stage, RigSettings settings);

    void prepare(const Sample& sample);

    // All that lit passes need, but for the masks of a view.
    Recipes recipes() const { return {&surroundings_, &lights_, &sky_sample_}; }
    const Recipe& surroundings() const { return surroundings_; }
    const LightShadows& shadows() const { return *shadows_; }
    std::size_t unranged_light_count() const;

    // Whether further samples would light anything differently.
    bool varies() const { return has_soft_shadows_ || sky_shadows_; }
    bool varies_only_in_the_sky() const { return sky_shadows_ && !has_soft_shadows_; }

private:
    Workshop& workshop_;
    const Stage& stage_;
    RigSettings settings_;
    std::vector<ShiningLight> shining_;
    bool has_soft_shadows_ = false;
    Recipe surroundings_;
    Recipe lights_;
    Recipe sky_sample_;
    std::optional<LightShadows> shadows_;
    std::optional<SkyShadows> sky_shadows_;
};

}  // namespace tintype
