#pragma once

#include "render/rays/ray_cache.hpp"
#include "render/textures/maps.hpp"
#include "trace/material.hpp"

namespace tintype {

// Copies textures from OpenGL into main memory, for rays. A procedural one is drawn into texels first.
class RayMaps {
public:
    RayMaps(RenderContext& gpu, TextureLoader& textures, const PassOutputs& outputs, RayCache& cache)
        : gpu_(gpu), textures_(textures), outputs_(outputs), cache_(cache) {}

    trace::Map of(const MapSlot& slot);
    trace::Maps of(const Material& material);

private:
    trace::Map of_pattern(const MapSlot& slot);

    RenderContext& gpu_;
    TextureLoader& textures_;
    const PassOutputs& outputs_;
    RayCache& cache_;
    std::map<std::pair<unsigned, bool>, std::shared_ptr<const trace::TextureImage>> copies_;
};

}  // namespace tintype
