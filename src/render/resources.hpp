#pragma once

#include "base/limits.hpp"
#include "render/frame_loop/image_renderer.hpp"
#include "render/rays/ray_cache.hpp"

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
    JobResources(ResourceCache& cache, Inputs& files, const ImageSettings& image)
        : gpu(cache.device), textures(gpu, cache.textures, queue, files, image),
          environments(cache.environments, queue, files, image.encoding), builder(gpu, files, cache.meshes, textures),
          cache_(cache) {}
    ~JobResources() { cache_.meshes.end_job(); }

    LightingResources for_lighting() { return {gpu, cache_.meshes, environments, cache_.rays}; }
    DrawResources for_drawing(Rendering& result) { return {builder, for_lighting(), cache_.checkpoints, result}; }

    RenderContext gpu;
    TaskQueue queue;
    TextureLoader textures;
    EnvironmentLoader environments;
    SceneBuilder builder;

private:
    ResourceCache& cache_;
};

}  // namespace tintype
