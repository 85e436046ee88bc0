#pragma once

#include "regress/models/leniency.hpp"
#include "scene/texture.hpp"

namespace tintype {

// What one slot of a material reads of its image.
struct MapUse {
    const ImageTexture* image = nullptr;  // Without one, every texel is `neutral`.
    glm::bvec4 channels{};
    bool is_color = false;
    bool alpha_hides_color = false;
    glm::vec4 neutral{255};
};

// Such as "differs in 144 texels around (40, 12), by up to 80 levels", or "" if the new image's codec explains the
// difference. `packed` are the old material's other maps whose channels the new image holds too.
std::string map_change(const MapUse& before, const MapUse& after, const std::vector<MapUse>& packed,
                       Leniency& leniency);

}  // namespace tintype
