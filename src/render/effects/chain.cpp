#include "render/effects/chain.hpp"

#include "render/effects/color_effects.hpp"

namespace tintype {

void apply_effects(const Scene& scene, const Backdrop& backdrop, Picture& picture) {
    const Effect* last_tonemap = nullptr;
    for (const Effect& effect : scene.effects)
        if (std::holds_alternative<Tonemap>(effect.type)) last_tonemap = &effect;
    if (last_tonemap == nullptr) backdrop.put_behind(picture);
    for (const Effect& effect : scene.effects) {
        std::visit([&](const auto& type) { apply_effect(type, picture); }, effect.type);
        if (&effect == last_tonemap) backdrop.put_behind(picture);
    }
}

}  // namespace tintype
