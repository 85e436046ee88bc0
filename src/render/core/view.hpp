#pragma once

#include "gl/draw.hpp"
#include "render/core/shader_options.hpp"
#include "world/viewpoint.hpp"

namespace tintype {

// One round of the sample loop, which draws one sample of each pixel.
struct Sample {
    int index = 0;
    int count = 1;
    glm::dvec2 jitter{0};  // In the view's pixels, from their centre; +y is up.
};

// Reversed depth, from 1 at the near plane to 0 at the far one, keeps a float's precision at every distance (Reed,
// "Depth Precision Visualized", 2015). Users' own programs expect OpenGL's standard depth.
enum class DepthOrder { reversed, standard };

// Projects everything onto a plane along the rays of a light, for planar shadows. Both are in world space, and a light
// with w = 0 is a direction.
struct PlanarProjection {
    glm::dvec4 plane;
    glm::dvec4 light;
};

// The part of its targets that a user's pass draws.
struct PassSlice {
    int repeat = 0;
    int face = 0;
    int layer = 0;
    int level = 0;
    bool is_cube = false;
};

struct ViewSettings {
    Viewpoint viewpoint{};
    glm::ivec2 size{1};
    glm::dvec2 depth_range{1, 2};
    DepthOrder order = DepthOrder::reversed;
    Sample sample{};
    glm::ivec2 corner{0};  // The tile's offset in the whole image, from the bottom left.
    std::optional<glm::ivec2> whole_size{};
    std::optional<glm::dvec4> near_plane{};  // A mirror's plane in world space, which replaces the usual near plane.
    std::optional<PlanarProjection> planar_projection{};
    PassSlice slice{};
};

// From eye space to clip space. It includes the sample's jitter.
glm::dmat4 projection_of(const ViewSettings& view);

// What all views of one RenderScene share.
struct ViewGlobals {
    glm::dvec3 origin{0};  // The origin of render space, in which shaders work. It should be near the camera.
    double time = 0;
    glm::dvec3 lod_eye{0};
    glm::dvec2 lod_pixel{1, 0};  // For level of detail: a pixel of the camera is x + y * distance metres wide.
};

// A viewpoint with its matrices and uniforms: one sample of a tile of the camera's image, or what a light sees.
class View : public ViewSettings {
public:
    View(const ViewSettings& settings, const ViewGlobals& globals);

    // It includes the sample's jitter.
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

    // Converts a value of the depth buffer to metres along the view axis.
    double distance_at(float depth) const;

    // Unprojects to world space. `pixel` is measured from the bottom left, and `distance` along the view axis.
    glm::dvec3 point_at(glm::dvec2 pixel, double distance) const;

private:
    glm::dmat4 projection_;
    glm::dmat4 render_to_clip_{1};
    std::array<glm::dvec4, 6> planes_;
    ShaderOptions options_;
};

}  // namespace tintype
