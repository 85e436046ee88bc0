#pragma once

#include "render/stage.hpp"

namespace tintype {

// The casters of a stage as the sky's many small maps draw them: with no more triangles than those can show.
class SkyCasters {
public:
    // Surfaces may move by `tolerance` metres.
    SkyCasters(Workshop& workshop, const Stage& stage, double tolerance);

    double corner_count() const;

    // The target gets their depth, and their colour where alpha is not 0.
    void draw(Workshop& workshop, const View& view, const gl::Target& target, const Drawable* left_out) const;

private:
    struct Caster {
        const Drawable* drawable;
        GeometryPtr stand_in;
    };

    std::vector<Caster> casters_;
};

}  // namespace tintype
