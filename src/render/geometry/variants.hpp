#pragma once

#include "render/core/mesh_cache.hpp"
#include "render/core/render_context.hpp"
#include "render/core/view.hpp"

namespace tintype {

// One way of drawing an instance's mesh, such as its surface, its wireframe or its fur.
struct GeometryVariant {
    enum class Kind {
        surface,
        generated,  // Strands and sprites. They have the material's colours, but not its normal or height maps.
        overlay,    // Wireframes, normal lines and outlines, in one flat colour.
    };

    Kind kind = Kind::surface;
    GeometryPtr geometry{};
    std::string geometry_shader{};
    ShaderOptions options{};
    std::optional<gl::Cull> cull{};
    bool has_depth_bias = false;  // Polygon offset pulls it toward the eye.
    bool is_annotation = false;
    bool fades = false;
    bool is_round_sprite = false;
    std::optional<glm::vec3> color{};  // For strands that have their own.
};

struct MeshHandling {
    bool displaced = false;
    bool tessellated = false;
};

// The surface, and whatever the object and its material add to it or replace it with.
std::vector<GeometryVariant> geometry_variants(const MeshInstance& instance, MeshHandling handling,
                                               const ViewGlobals& globals, RenderContext& gpu, MeshCache& meshes);

}  // namespace tintype
