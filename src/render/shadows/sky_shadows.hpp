#pragma once

#include "render/core/mesh_cache.hpp"
#include "render/lighting/environment.hpp"
#include "render/shadows/map_fitting.hpp"

namespace tintype {

struct SkyShadowSettings {
    ShadowScope scope;
    int samples;
    int variation;  // Other than 0 for one moment of many, each with shadows of its own.
    bool with_sun;  // A wide sun is split into cells too.
};

// The environment's shadows, as shaders/shadows/sky.glsl reads them: a map for each cell of the sky. Over all samples,
// every cell counts once.
class SkyShadows {
public:
    SkyShadows(RenderContext& gpu, MeshCache& meshes, const RenderScene& render_scene, const Sky& sky,
               const SkyShadowSettings& settings);

    ShaderOptions shader_options(const Sample& pass) const;

private:
    int samples_;
    int taps_;                       // Of the sky's cells, in each sample.
    std::vector<glm::vec4> cells_;   // The sky's, and then the sun's.
    std::vector<glm::vec4> lights_;  // Of the sky's cells, each with its solid angle / π.
    ShaderOptions shared_;
};

}  // namespace tintype
