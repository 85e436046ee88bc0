#pragma once

#include "render/core/mesh_cache.hpp"
#include "render/core/pass_outputs.hpp"
#include "render/core/rendering.hpp"
#include "render/textures/texture_loader.hpp"
#include "render/user_shaders/declared_keys.hpp"

namespace tintype {

// What users' shaders gather during one job.
struct UserShaderState {
    std::map<std::string, gl::Texture> textures{};  // Those that user_texture() has made.
    DeclaredKeys shared_keys{};                     // The `uniforms` of the scene and of its objects.
    std::map<std::string, Diagnostic> warnings{};   // By their text, because a program may be compiled many times.

    Inspector* inspector = nullptr;
    PassObserver* observer = nullptr;
    bool checks_positions = false;

    void warn(const Diagnostic& warning) { warnings.try_emplace(to_string(warning), warning); }

    // Throws bad input, warns, or does nothing, as the shader's `unfed` says.
    void report_unfed(const ShaderInputs& inputs, const std::string& what, const std::string& hint) {
        if (inputs.unfed == Unfed::error) inputs.location.fail("nothing feeds " + what, hint);
        if (inputs.unfed == Unfed::warn)
            warn(inputs.location.warning("nothing feeds " + what + ", so it is zero", hint));
    }
};

// What the materials and shaders in a scene can refer to.
struct ShaderResources {
    RenderContext& gpu;
    Inputs& files;
    MeshCache& meshes;
    TextureLoader& textures;
    UserShaderState& state;
    const Scene& scene;
    const PassOutputs& outputs;

    ShaderResources with(const Scene& other_scene, const PassOutputs& other_outputs) const {
        return {gpu, files, meshes, textures, state, other_scene, other_outputs};
    }
};

}  // namespace tintype
