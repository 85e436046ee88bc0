#pragma once

#include "render/geometry/mesh_cache.hpp"
#include "render/lighting/environment.hpp"
#include "render/materials/image_textures.hpp"
#include "render/shader_options.hpp"

namespace tintype {

// A Shadertoy's buffers after one frame, so that the next frame of a sequence need not start again from 0.
struct ShadertoyBufferState {
    int frame = -1;
    std::array<gl::Texture, 4> textures{};
};

// What a process keeps from job to job: the context, and what has been uploaded to it.
class ResourceCache {
public:
    explicit ResourceCache(std::string device_choice) : device_choice_(std::move(device_choice)) {}

    // Starts the context at the first call.
    gl::Device& device() { return device_ ? *device_ : device_.emplace(device_choice_); }
    bool has_device() const { return device_.has_value(); }

private:
    std::string device_choice_;
    std::optional<gl::Device> device_;  // First, so that it outlives what is in it.

public:
    ImageTextures textures;
    Environments environments;
    MeshCache meshes;
    Cache<ShadertoyBufferState> shadertoy_buffers{{.bytes = 512 << 20, .entries = 2}};
};

// All that passes need for drawing one job.
class Workshop {
public:
    Workshop(ResourceCache& kept, Inputs& files, const ImageSettings& settings)
        : cache(kept), inputs(files), image(settings) {}
    Workshop(const Workshop&) = delete;
    Workshop& operator=(const Workshop&) = delete;
    ~Workshop();

    gl::Device& device() { return cache.device(); }
    const gl::Program& program(const StageFiles& files, const ShaderOptionList& all_options) {
        return programs_.get(device(), files, all_options);
    }

    // A texture that nothing else holds, with undefined contents. Fresh memory is slow to touch, so they are reused.
    gl::Texture scratch(const gl::TextureSpec& spec);

    // One buffer of at least this size, with undefined contents.
    const gl::Buffer& scratch_buffer(std::size_t bytes);
    // Runs a fragment shader over the whole target.
    void fill(const std::string& fragment, const ShaderOptionList& all_options, const gl::Target& target,
              gl::Blend blend = gl::Blend::none);

    // Users' shaders set this when the driver has cut a loop short; check_loops() then throws a machine failure.
    const gl::Buffer& loop_flag();
    void check_loops() const;

    ResourceCache& cache;
    Inputs& inputs;
    const ImageSettings image;
    TaskQueue background;
    std::function<void()> keep_alive = [] {};  // Tells that long work is still under way.

    // What a scene refers to as "@compute:NAME", and users' textures once they are made.
    std::map<std::string, gl::Texture> named_textures;
    std::map<std::string, gl::Attribute> named_buffers;

private:
    ProgramCache programs_;
    std::vector<gl::Texture> scratch_;
    gl::Buffer scratch_buffer_;
    gl::Buffer loop_flag_;
};

}  // namespace tintype
