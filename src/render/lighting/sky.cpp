#include "render/lighting/sky.hpp"

#include "render/materials/maps.hpp"

namespace tintype {

void draw_sky_behind(Workshop& workshop, const Stage& stage, const LightRig& rig, const View& view,
                     const gl::Target& target) {
    const Environment& environment = stage.scene().environment.value();
    Recipe sky;
    if (!environment.file.empty()) {
        const ImageTexture image = sky_texture(environment);
        const TexelOptions options = texel_options(image, MapKind::color, workshop.image.encoding);
        sky.define("SKY_IMAGE")
            .set("u_sky", workshop.stores.textures.get(workshop, image, options).texture, image.sampler)
            .set("u_sky_intensity", environment.intensity);
    }
    workshop.fill("lighting/sky.frag", {&sky, &rig.surroundings(), &view.recipe()}, target, gl::Blend::under);
}

}  // namespace tintype
