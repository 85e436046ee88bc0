#include "render/lighting/sky.hpp"

#include "render/materials/maps.hpp"

namespace tintype {

void draw_sky_behind(Workshop& workshop, const RenderScene& render_scene, const SceneLighting& lighting,
                     const View& view, const gl::Target& target) {
    const Environment& environment = render_scene.scene().environment.value();
    ShaderOptions sky;
    if (!environment.file.empty()) {
        const ImageTexture image = sky_texture(environment);
        const TexelOptions texel_settings = texel_options(image, MapKind::color, workshop.image.encoding);
        sky.define("SKY_IMAGE")
            .set("u_sky", workshop.cache.textures.get(workshop, image, texel_settings).texture, image.sampler)
            .set("u_sky_intensity", environment.intensity);
    }
    workshop.fill("lighting/sky.frag", {&sky, &lighting.indirect_options(), &view.shader_options()}, target,
                  gl::Blend::under);
}

}  // namespace tintype
