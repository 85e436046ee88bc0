#pragma once

#include "render/recipe.hpp"
#include "world/viewpoint.hpp"

namespace tintype {

// Which of an image's samples is being drawn.
struct Sample {
    int index = 0;
    int count = 1;
    glm::dvec2 jitter{0};  // In pixels from the centre; +y is up.
};

// Reversed depth, from 1 at the near plane to 0 at the far one, keeps a float's precision at every distance (Reed,
// "Depth Precision Visualized", 2015). Users' own programs expect OpenGL's standard depth.
enum class DepthOrder { reversed, standard };

struct ViewSettings {
    Viewpoint viewpoint{};
    glm::ivec2 size{1};
    glm::dvec2 depth_range{1, 2};
    DepthOrder order = DepthOrder::reversed;
    Sample sample{};
};

// A viewpoint made ready for drawing: one sample of the camera's image or of a tile of it, or what a light sees.
class View : public ViewSettings {
public:
    View(const ViewSettings& settings, glm::dvec3 origin);

    // With the sample's jitter.
    const glm::dmat4& projection() const { return projection_; }

    // What shaders/view.glsl needs.
    const Recipe& recipe() const { return recipe_; }

    bool may_see(const Bounds& bounds) const { return !is_outside(bounds, planes_); }

    float farthest_depth() const { return order == DepthOrder::reversed ? 0 : 1; }
    gl::Depth depth_test(bool write) const;

    // Metres along the view axis, from a value in the depth buffer.
    double distance_at(float depth) const;

private:
    glm::dmat4 projection_;
    std::array<glm::dvec4, 6> planes_;
    Recipe recipe_;
};

}  // namespace tintype
