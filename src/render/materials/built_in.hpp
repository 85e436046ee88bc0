#pragma once

#include "render/drawable.hpp"
#include "render/materials/surfacing.hpp"

namespace tintype {

// A part drawn through the shader contract: vertex, then surface, then the pass's output.
class BuiltInDrawable : public Drawable {
public:
    // `number` stands for the part in data passes.
    BuiltInDrawable(const Part& drawn, int number, std::shared_ptr<const Surfacing> surfacing, glm::dvec3 origin,
                    Workshop& workshop);

    void draw(Workshop& workshop, const Pass& pass) const override;

private:
    std::shared_ptr<const Surfacing> surfacing_;
    std::shared_ptr<const gl::Geometry> geometry_;
    Recipe recipe_;
};

}  // namespace tintype
