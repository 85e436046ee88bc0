#include "render/passes/sky_background.hpp"

namespace tintype {

void draw_sky_behind(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                     const View& view, const gl::Target& target) {
    gpu.draw_fullscreen("lighting/sky.frag",
                        {&render_scene.sky_background, &lighting.indirect_options(), &view.shader_options()}, target,
                        gl::Blend::under);
}

}  // namespace tintype
