#pragma once

#include "render/geometry/treatments.hpp"
#include "render/materials/surfacing.hpp"

namespace tintype {

// What the drawables of one part share.
struct PartSetup {
    const Pose& pose;
    Part part;
    int number;  // It stands for the part in data passes.
    const ViewContext& context;
    Recipe lightmaps{};
};

// A part drawn through the shader contract: vertex, tessellation, geometry, surface, and then the pass's output.
class BuiltInDrawable : public Drawable {
public:
    BuiltInDrawable(const PartSetup& setup, std::shared_ptr<const Surfacing> surfacing, Treatment treatment);

    void draw(Workshop& workshop, const Pass& pass) const override;

private:
    void add_projection();

    const Pose& pose_;
    std::shared_ptr<const Surfacing> surfacing_;
    Treatment treatment_;
    StageFiles files_;
    Recipe recipe_;
};

}  // namespace tintype
