#pragma once

#include "render/core/mesh_cache.hpp"
#include "render/core/render_context.hpp"
#include "render/core/view.hpp"

namespace tintype {

// One way in which a part's mesh is drawn.
struct GeometryVariant {
    enum class Kind {
        surface,
        generated,  // Strands and sprites, which have the material's colours but not its relief.
        overlay,    // In one flat colour.
    };

    Kind kind = Kind::surface;
    GeometryPtr geometry{};
    std::string geometry_shader{};
    ShaderOptions options{};
    std::optional<gl::Cull> cull{};
    bool has_depth_bias = false;  // By polygon offset.
    bool is_overlay_only = false;
    bool fades = false;
};

struct MeshHandling {
    bool displaced = false;
    bool tessellated = false;
};

// The surface, and whatever the object and its material add to it or put in its place.
std::vector<GeometryVariant> geometry_variants(const MeshInstance& instance, MeshHandling handling,
                                               const ViewGlobals& globals, RenderContext& gpu, MeshCache& meshes);

}  // namespace tintype
