#pragma once

#include "base/limits.hpp"
#include "base/tuning.hpp"
#include "render/effects/backdrop.hpp"
#include "render/frame_loop/image_renderer.hpp"
#include "render/prefetch.hpp"
#include "render/rays/ray_cache.hpp"
#include "world/world.hpp"

namespace tintype {

// What a process keeps from job to job: the device, and what has been uploaded to it.
struct ResourceCache {
    explicit ResourceCache(std::string device_choice) : device(std::move(device_choice)) {}

    LazyDevice device;  // First, so that it outlives the others.
    Cache<LoadedImage> textures{{.bytes = 256 << 20, .entries = 48}};
    EnvironmentCache environments;
    MeshCache meshes;
    RayCache rays;
    CheckpointCache checkpoints{{.bytes = limits::pipeline_bytes, .entries = 4}};
};

// Owns what one job draws with. Only Renderer sees all of it, and hands each part of the renderer what that needs.
class JobResources {
public:
    // Starts decoding the scene's images, but not the driver.
    JobResources(ResourceCache& cache, World& world)
        : gpu(cache.device), textures(gpu, cache.textures, world.inputs(), world.scene().image),
          environments(cache.environments, world.inputs(), world.scene().image.encoding),
          backdrop(world.scene().background, world.inputs(), world.scene().image.encoding), cache_(cache),
          world_(world) {
        prefetch_images(world.snapshot(), textures, environments);
    }
    ~JobResources() { cache_.meshes.end_job(); }

    void prepare_to_draw() {
        const std::size_t pixels = std::size_t(world_.scene().image.width) * world_.scene().image.height;
        if (!cache_.device.is_started()) populating_.emplace([pixels] { populate_for_frame(pixels); });
    }

    DrawResources for_drawing(Rendering& result) {
        const ShaderResources shading{gpu,          world_.inputs(), cache_.meshes, textures,
                                      user_shaders, world_.scene(),  none_};
        return {{shading, environments, cache_.rays}, cache_.checkpoints, result};
    }

    RenderContext gpu;
    TextureLoader textures;
    EnvironmentLoader environments;
    UserShaderState user_shaders;
    const Backdrop backdrop;

private:
    ResourceCache& cache_;
    World& world_;
    const PassOutputs none_{};
    std::optional<QueuedWork> populating_;
};

}  // namespace tintype
