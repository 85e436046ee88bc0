#pragma once

#include "render/core/compute_outputs.hpp"
#include "render/core/mesh_cache.hpp"
#include "render/textures/texture_loader.hpp"

namespace tintype {

// What the materials and shaders in a scene can refer to.
struct ShaderResources {
    RenderContext& gpu;
    Inputs& files;
    MeshCache& meshes;
    TextureLoader& textures;
    std::map<std::string, gl::Texture>& user_textures;  // Those that user_texture() has made in this job.
    const ComputeOutputs& compute;
};

}  // namespace tintype
