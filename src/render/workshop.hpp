#pragma once

#include "render/geometry/mesh_buffers.hpp"
#include "render/lighting/environment.hpp"
#include "render/materials/image_textures.hpp"
#include "render/recipe.hpp"

namespace tintype {

// What a process keeps from job to job: the context, and what has been uploaded to it.
class Stores {
public:
    explicit Stores(std::string device_choice) : device_choice_(std::move(device_choice)) {}

    // Starts the context at the first call.
    gl::Device& device() { return device_ ? *device_ : device_.emplace(device_choice_); }
    bool has_device() const { return device_.has_value(); }

private:
    std::string device_choice_;
    std::optional<gl::Device> device_;  // First, so that it outlives what is in it.

public:
    ImageTextures textures;
    Environments environments;
    MeshStore meshes;
};

// All that passes need for drawing one job.
class Workshop {
public:
    Workshop(Stores& kept, Inputs& files, const ImageSettings& settings)
        : stores(kept), inputs(files), image(settings) {}
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;
    ~Workshop();

    gl::Device& device() { return stores.device(); }
    const gl::Program& program(const StageFiles& files, const Recipes& recipes) {
        return programs_.get(device(), files, recipes);
    }

    // A texture that nothing else holds, with undefined contents. Fresh memory is slow to touch, so they are reused.
    gl::Texture scratch(const gl::TextureSpec& spec);

    // Runs a fragment shader over the whole target.
    void fill(const std::string& fragment, const Recipes& recipes, const gl::Target& target,
              gl::Blend blend = gl::Blend::none);

    Stores& stores;
    Inputs& inputs;
    const ImageSettings image;
    TaskQueue background;

private:
    ProgramShelf programs_;
    std::vector<gl::Texture> scratch_;
};

}  // namespace tintype
