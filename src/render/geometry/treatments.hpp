#pragma once

#include "render/view.hpp"
#include "render/workshop.hpp"

namespace tintype {

// One way in which a part's mesh is drawn.
struct Treatment {
    enum class Kind {
        surface,
        offspring,  // Strands and sprites, which have the material's colours but not its relief.
        overlay,    // In one flat colour.
    };

    Kind kind = Kind::surface;
    GeometryPtr geometry{};
    std::string geometry_shader{};
    Recipe recipe{};
    std::optional<gl::Cull> cull{};
    bool pulled_forward = false;  // By polygon offset.
    bool is_ornament = false;
    bool fades = false;
};

struct MeshHandling {
    bool displaced = false;
    bool tessellated = false;
};

// The surface, and whatever the object and its material add to it or put in its place.
std::vector<Treatment> treatments_of(const Part& part, MeshHandling handling, const ViewContext& context,
                                     Workshop& workshop);

}  // namespace tintype
