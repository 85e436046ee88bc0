#pragma once

#include "gl/draw.hpp"
#include "render/core/shader_options.hpp"
#include "world/viewpoint.hpp"

namespace tintype {

// Which of an image's passes is being drawn. A pass shades `grid` by `grid` places in each of the image's pixels: its
// view has that many times more pixels.
struct Sample {
    int index = 0;
    int count = 1;
    glm::dvec2 jitter{0};  // In the view's pixels, from their centre; +y is up.
    int grid = 1;
    int sharing = 1;  // Samples at each place, which differ only in their cell of the sky.
};

// Reversed depth, from 1 at the near plane to 0 at the far one, keeps a float's precision at every distance (Reed,
// "Depth Precision Visualized", 2015). Users' own programs expect OpenGL's standard depth.
enum class DepthOrder { reversed, standard };

// Presses everything onto a plane, along the rays of a light. Both are in world space; w = 0 makes the light a
// direction.
struct PlanarProjection {
    glm::dvec4 plane;
    glm::dvec4 light;
};

struct ViewSettings {
    Viewpoint viewpoint{};
    glm::ivec2 size{1};
    glm::dvec2 depth_range{1, 2};
    DepthOrder order = DepthOrder::reversed;
    Sample sample{};
    glm::ivec2 corner{0};  // Of a tile in its whole image, from the bottom left.
    std::optional<glm::ivec2> whole_size{};
    std::optional<glm::dvec4> near_plane{};  // In world space, in place of the usual one: a mirror's own.
    std::optional<PlanarProjection> planar_projection{};
};

// What all the views of a stage share.
struct ViewGlobals {
    glm::dvec3 origin{0};  // Shaders measure positions from here. It should be near the camera.
    double time = 0;
    glm::dvec3 lod_eye{0};
    glm::dvec2 lod_pixel{1, 0};  // A pixel's size in the camera's image, in metres: x + y * distance.
};

// A viewpoint made ready for drawing: one sample of the camera's image or of a tile of it, or what a light sees.
class View : public ViewSettings {
public:
    View(const ViewSettings& settings, const ViewGlobals& globals);

    // With the sample's jitter.
    const glm::dmat4& projection() const { return projection_; }

    // What shaders/view.glsl needs.
    const ShaderOptions& shader_options() const { return options_; }

    const glm::dmat4& render_to_clip() const { return render_to_clip_; }
    bool is_mirrored() const { return glm::determinant(viewpoint.to_world) < 0; }

    bool may_see(const Bounds& bounds) const {
        return !is_outside(bounds, planes_) && !(near_plane && is_outside(bounds, *near_plane));
    }

    float farthest_depth() const { return order == DepthOrder::reversed ? 0 : 1; }
    gl::Depth depth_test(bool write) const;

    // Metres along the view axis, from a value in the depth buffer.
    double distance_at(float depth) const;

    // In world space: what lies that far along the view axis, at a place in pixels from the bottom left.
    glm::dvec3 point_at(glm::dvec2 pixel, double distance) const;

private:
    glm::dmat4 projection_;
    glm::dmat4 render_to_clip_{1};
    std::array<glm::dvec4, 6> planes_;
    ShaderOptions options_;
};

}  // namespace tintype
