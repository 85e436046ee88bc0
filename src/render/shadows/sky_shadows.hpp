#pragma once

#include "render/stage.hpp"

namespace tintype {

// The environment's shadows, as shaders/shadows/sky.glsl reads them: a map for each cell of the sky. Over `samples`
// samples, every cell counts once.
class SkyShadows {
public:
    SkyShadows(Workshop& workshop, const Stage& stage, const Sky& sky, int samples, int variation);

    Recipe recipe_for(int sample) const;

private:
    int samples_;
    int taps_;  // Cells in each sample.
    std::vector<SkyCell> cells_;
    Recipe shared_;
};

}  // namespace tintype
