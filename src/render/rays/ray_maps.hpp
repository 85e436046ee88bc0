#pragma once

#include "render/passes/scene_lighting.hpp"
#include "render/rays/ray_cache.hpp"
#include "render/textures/maps.hpp"
#include "trace/material.hpp"

namespace tintype {

// Copies textures from OpenGL into main memory, for rays. A procedural one is drawn into texels first.
class RayMaps {
public:
    RayMaps(const LightingResources& resources, const PassOutputs& outputs)
        : resources_(resources), outputs_(outputs) {}

    trace::Map of(const MapSlot& slot);
    trace::Maps of(const Material& material);

private:
    trace::Map of_pattern(const MapSlot& slot);

    LightingResources resources_;
    const PassOutputs& outputs_;
    std::map<std::pair<unsigned, bool>, std::shared_ptr<const trace::TextureImage>> copies_;
};

}  // namespace tintype
