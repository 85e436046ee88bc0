#pragma once

#include "render/core/pass_outputs.hpp"
#include "render/core/render_context.hpp"
#include "render/core/view.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// What a pass writes for each fragment. Each value has a file in shaders/outputs, except `triangles`, which captures
// the vertices and draws nothing.
enum class Output { color, data, copy, albedo, motion, shadow, gbuffer, lightmap, triangles };

// A light's depth map in the form that users' programs expect, for "@shadow_map".
struct UserShadowMap {
    StoredTexture map{};
    glm::dmat4 to_clip{1};  // From world space.
};

class UserProgram;

struct Pass {
    Output output;
    const View& view;
    const gl::Target& target;
    gl::Depth depth;
    ShaderOptionList options{};
    gl::Blend blend = gl::Blend::none;
    std::optional<gl::Cull> cull{};  // Overrides the material's face culling.
    const UserShadowMap* user_shadow_map = nullptr;
    std::optional<Rect> scissor{};
    gl::Capture* capture = nullptr;
    bool is_for_rays = false;  // It records a shape's colours for rays to read, and is not a part of the picture.
    // If a user's pass draws a glsl material, its state applies, and its targets get the values as they are written.
    const UserPass* user_pass = nullptr;

    // It is not for a shadow map, a mirror or the like.
    bool is_main_view() const {
        return (output == Output::color || output == Output::gbuffer) && !view.near_plane && !is_for_rays;
    }
};

// The kinds of material that the G-buffer holds.
enum class DeferredKind { none, pbr, phong };

// What a pass with Output::triangles captures from the built-in shaders, in render space. From a user's program it
// captures only gl_Position.
struct CapturedVertex {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv;
    glm::vec4 color;
};

// What rays need to know about a drawable, beyond its instance.
struct RayTraits {
    enum class Triangles { none, of_mesh, from_shaders };

    Triangles triangles = Triangles::none;
    bool is_displaced = false;      // Its vertices' normals no longer fit.
    bool has_user_surface = false;  // Only OpenGL can compute its colours.
    bool may_discard = false;       // That code may cut holes.
    bool is_generated = false;      // It is made of strands or sprites.
    bool is_round_sprite = false;
    std::optional<glm::vec3> color{};  // In place of the material's colour and texture.
    AlphaMode alpha_mode = AlphaMode::opaque;
    Projection projection = Projection::automatic;
    OptionalTexture lightmap{};  // The object's, moved to this instance's part of it.
};

// Something that any pass can draw: a mesh instance with its material, or an addition to it such as its wireframe.
// Passes ask about these traits, and never about the material's type.
class Drawable {
public:
    Drawable(MeshInstance drawn, int instance_number);
    Drawable(const Drawable&) = delete;
    Drawable& operator=(const Drawable&) = delete;
    virtual ~Drawable() = default;

    virtual void draw(RenderContext& gpu, const Pass& pass) const = 0;
    // Compiles and feeds any GLSL of the user's as draw() would, and draws nothing. Throws bad input.
    virtual void check(RenderContext& gpu, const Pass& pass) const = 0;

    // Treats the mesh as a flat slab, and returns the plane of the side that faces `viewer`. That is a point, or a
    // direction if w is 0.
    glm::dvec4 facing_plane(const glm::dvec4& viewer) const;

    MeshInstance instance;
    int number;                 // The instance's index in the snapshot, plus 1.
    Bounds bounds;              // In world space.
    bool is_unbounded = false;  // A user's shader moves its vertices, so `bounds` is a guess and it is never culled.
    double index_count;
    bool has_faces;
    bool is_convex;
    // It draws exactly its mesh's triangles, opaque, so it can cast a shadow volume.
    bool is_plain_opaque_mesh = false;
    bool blended = false;
    bool refracts = false;
    bool blurs_behind = false;
    bool reflects = false;
    bool is_annotation = false;  // It is left out of AOVs, and casts no shadow.
    bool casts_shadows;
    bool is_lit = false;
    bool takes_traced_light = false;
    const UserProgram* user_program = nullptr;
    std::optional<SourceLocation> user_shadow_map{};  // Where its material names "@shadow_map", if it reads that.
    DeferredKind deferred = DeferredKind::none;
    RayTraits for_rays;

    bool reflects_or_refracts() const { return refracts || reflects; }
};

using Drawables = std::vector<const Drawable*>;

// The axis of the mesh's own space along which it is thinnest.
int thinnest_axis(const MeshInstance& instance);

}  // namespace tintype
