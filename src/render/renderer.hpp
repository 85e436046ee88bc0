#pragma once

#include "gl/context.hpp"
#include "render/rendering.hpp"
#include "world/world.hpp"

namespace tintype {

class Stores;

struct RendererOptions {
    std::string device = "auto";
    int tile_side = 0;  // 0 uses tiles only for large images.
};

// Draws one job after another. The context starts with the first, while its images are being decoded.
class Renderer {
public:
    explicit Renderer(RendererOptions options = {});
    ~Renderer();

    Rendering render(World& world, const RenderRequest& request = {});

    // Throws what rendering would throw for the scene's files, and draws nothing.
    Diagnostics check(World& world);

    const gl::DeviceInfo& device_info();

private:
    RendererOptions options_;
    std::unique_ptr<Stores> stores_;
};

}  // namespace tintype
