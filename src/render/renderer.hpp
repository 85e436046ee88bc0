#pragma once

#include "gl/context.hpp"
#include "render/core/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

struct ResourceCache;

struct RendererOptions {
    std::string device = "auto";
    int tile_side = 0;  // 0 uses tiles only for large images.
};

struct BakeRequest {
    std::optional<int> paths{};
    std::optional<int> resolution{};  // The width and height of the largest object's lightmap.
    std::function<void(double)> progress = [](double) {};
};

struct BakedLightmap {
    const Object* object;
    ImageF light;
};

// The entry point of this layer. It draws one job after another, and starts the driver with the first.
class Renderer {
public:
    explicit Renderer(RendererOptions options = {});
    ~Renderer();

    Rendering render(World& world, const RenderRequest& request = {});

    // Throws the errors that render() would throw, and draws nothing. Returns the warnings.
    Diagnostics check(World& world);

    // Returns a lightmap for each object that has a lit material.
    std::vector<BakedLightmap> bake(World& world, const BakeRequest& request);

    // Adds the files that users' shaders include to the world's inputs. Returns whether the scene has such shaders.
    static bool read_shaders(World& world);

    const gl::DeviceInfo& device_info();

private:
    Rendering render_once(World& world, const RenderRequest& request);

    RendererOptions options_;
    std::unique_ptr<ResourceCache> cache_;
};

}  // namespace tintype
