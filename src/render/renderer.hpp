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
    int samples = 64;
    std::optional<int> resolution{};  // Of the largest object's lightmap.
    bool with_environment = true;
    std::function<void(double)> progress = [](double) {};
};

struct BakedLightmap {
    const Object* object;
    ImageF light;
};

// Draws one job after another. The context starts with the first, while its images are being decoded.
class Renderer {
public:
    explicit Renderer(RendererOptions options = {});
    ~Renderer();

    Rendering render(World& world, const RenderRequest& request = {});

    // Throws what rendering would throw for the scene's files, and draws nothing.
    Diagnostics check(World& world);

    // One for each object that lights act on.
    std::vector<BakedLightmap> bake(World& world, const BakeRequest& request);

    // Adds the files that the scene's shaders include to the world's inputs. False if it has no shaders of its own.
    static bool read_shaders(World& world);

    const gl::DeviceInfo& device_info();

private:
    RendererOptions options_;
    std::unique_ptr<ResourceCache> cache_;
};

}  // namespace tintype
