#pragma once

#include "render/core/render_context.hpp"
#include "render/core/view.hpp"
#include "world/snapshot.hpp"

namespace tintype {

// What a pass wants of surfaces. Each has a file in shaders/outputs.
enum class Output { color, data, motion, shadow, blocker, gbuffer, lightmap };

// A light's depth map as users' programs expect it.
struct UserShadowMap {
    gl::Texture map{};
    glm::dmat4 from_world{1};  // To (u, v, depth).
};

struct Pass {
    Output output;
    const View& view;
    const gl::Target& target;
    gl::Depth depth;
    ShaderOptionList options{};
    gl::Blend blend = gl::Blend::none;
    std::optional<gl::Cull> cull{};  // In place of the material's own choice.
    const UserShadowMap* user_shadow_map = nullptr;
    const gl::Geometry* proxy = nullptr;  // In place of the triangles of a drawable that keeps its shape.
    std::optional<Rect> scissor{};
};

// The kinds of material that the G-buffer holds.
enum class DeferredKind { none, pbr, phong };

// Something ready for any pass: a part with its material, or what is added to it, such as its wireframe.
// Passes ask about these traits, never what type the material is.
class Drawable {
public:
    Drawable(MeshInstance drawn, int instance_number);
    Drawable(const Drawable&) = delete;
    Drawable& operator=(const Drawable&) = delete;
    virtual ~Drawable() = default;

    virtual void draw(RenderContext& gpu, const Pass& pass) const = 0;

    // From the mesh's flattest side: the plane of its face toward `viewer`, which is a point, or with w = 0 a
    // direction.
    glm::dvec4 facing_plane(const glm::dvec4& viewer) const;

    MeshInstance instance;
    int number;                 // The part's place in the pose, from 1.
    Bounds bounds;              // Of all that it draws,
    bool is_unbounded = false;  // unless a user's shader moves its vertices.
    double index_count;
    bool has_faces;
    bool is_convex;
    bool is_plain_opaque_mesh = false;  // It is exactly its mesh's triangles, opaque, so it can cast a shadow volume.
    bool blended = false;
    bool refracts = false;
    bool blurs_behind = false;
    bool reflects = false;
    bool is_overlay_only = false;  // It is left out of data images.
    bool casts_shadows;
    bool is_lit = false;
    bool is_user_program = false;
    bool is_sized_in_pixels = true;  // As lines, ink and users' shaders may be.
    bool reads_user_shadow_map = false;
    DeferredKind deferred = DeferredKind::none;

    bool reflects_or_refracts() const { return refracts || reflects; }
};

using Drawables = std::vector<const Drawable*>;

// The axis of the mesh's own space along which it is thinnest.
int thinnest_axis(const MeshInstance& instance);

}  // namespace tintype
