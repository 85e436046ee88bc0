#include "render/rays/traced_frame.hpp"

namespace tintype {

gl::Target cleared_traced_target(RenderContext& gpu, const View& view, const gl::Texture& depth) {
    gl::Target target = cleared_target(gpu, view, depth);
    // These are read only where the first of them names a drawable.
    while (target.colors.size() <= PackedSurface().size())
        target.colors.push_back(gpu.scratch({.size = view.size, .format = gl::Format::rgba32ui}));
    gpu.device().clear({.colors = {target.colors[1]}}, {.color = glm::vec4(0)});
    return target;
}

DrawnSample read_sample(gl::Device& device, const gl::Target& target) {
    const glm::ivec2 size = target.size();
    DrawnSample drawn{{size.x, size.y}};
    for (std::size_t i = 0; i < drawn.surfaces.size(); ++i)
        target.colors[i + 1].download((drawn.surfaces.at(i) = {size.x, size.y}).data());
    device.read({.colors = {target.colors[0]}}, 0, size.y, drawn.color.data());
    return drawn;
}

bool is_drawn_over_traced_light(const Drawable& drawable) {
    return drawable.user_program != nullptr && drawable.blended;
}

DrawnSample draw_traced_view(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                             const View& view, const FrameOptions& options) {
    Drawables opaque, blended, mask_receivers;
    for (const Drawable* drawable : options.visible(render_scene, view)) {
        if (!is_drawn_over_traced_light(*drawable)) (drawable->blended ? blended : opaque).push_back(drawable);
        if (!drawable->blended && !drawable->reflects_or_refracts()) mask_receivers.push_back(drawable);
    }
    const gl::Target target = cleared_traced_target(gpu, view, options.depth);
    const gl::Target color_only{.colors = {target.colors[0]}, .depth = target.depth};
    Pass forward = forward_pass(lighting, view, target, options);
    ShaderOptions masks;
    if (const gl::Texture layers = lighting.draw_shadow_masks(view, mask_receivers))
        forward.options.push_back(&masks.set("u_shadow_masks", layers, nearest_clamp));

    // Users' programs write no surface, so they go first. They then hide the others by depth.
    for (const Drawable* drawable : opaque)
        if (drawable->user_program != nullptr) drawable->draw(gpu, forward_pass(lighting, view, color_only, options));
    for (const Drawable* drawable : opaque)
        if (drawable->user_program == nullptr) drawable->draw(gpu, forward);
    TracedLayers layers = draw_traced_layers(gpu, blended, forward);
    if (options.has_sky) lighting.draw_sky(view, target.colors[0]);

    DrawnSample drawn = read_sample(gpu.device(), target);
    drawn.translucent = std::move(layers);
    return drawn;
}

gl::Target draw_over_traced_light(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                                  const View& view, const ImageF& image, const FrameOptions& options) {
    gl::Target target{.colors = {gpu.scratch({.size = view.size})}, .depth = options.depth};
    target.colors[0].upload(image.data());
    Drawables blended = options.visible(render_scene, view);
    std::erase_if(blended, [](const Drawable* drawable) { return !is_drawn_over_traced_light(*drawable); });
    if (!target.depth) {
        target.depth = gpu.scratch({.size = view.size, .format = gl::Format::depth32f});
        const gl::Target depth_only{.depth = target.depth};
        gpu.device().clear(depth_only, {.depth = view.farthest_depth()});
        for (const Drawable* drawable : render_scene.visible_in(view))
            if (!drawable->blended) drawable->draw(gpu, {Output::shadow, view, depth_only, view.depth_test(true)});
    }
    draw_blended(gpu, render_scene, blended, forward_pass(lighting, view, target, options));
    return target;
}

}  // namespace tintype
