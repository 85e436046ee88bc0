#include "render/passes/refraction.hpp"

#include <algorithm>
#include <bit>

namespace tintype {

gl::Target copy_of(RenderContext& gpu, const gl::Target& target) {
    gl::Target copy{.colors = {gpu.scratch(target.colors[0].spec())}, .depth = gpu.scratch(target.depth.spec())};
    copy.colors[0].copy_from(target.colors[0]);
    copy.depth.copy_from(target.depth);
    return copy;
}

void bind_scene_behind(ShaderOptions& options, RenderContext& gpu, const gl::Target& copy, const Drawables& drawables) {
    gl::Texture behind = copy.colors[0];
    Sampler sampler = bilinear_clamp;
    if (std::ranges::any_of(drawables, &Drawable::blurs_behind)) {
        // Drivers generate correct mip levels only for sizes that are powers of two.
        const glm::ivec2 size(std::bit_ceil(unsigned(behind.size().x)), std::bit_ceil(unsigned(behind.size().y)));
        ShaderOptions source;
        source.set("u_image", behind, bilinear_clamp);
        behind = gpu.scratch({.size = size, .levels = gl::full_mip_count(size)});
        gpu.draw_fullscreen("effects/copy.frag", {&source}, {.colors = {behind}});
        behind.generate_mips();
        sampler.mips = Mips::linear;
    }
    options.set("u_scene_color", behind, sampler).set("u_scene_depth", copy.depth, nearest_clamp);
}

}  // namespace tintype
