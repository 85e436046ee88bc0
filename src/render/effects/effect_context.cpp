#include "render/effects/effect_context.hpp"

namespace tintype {

const Aovs& EffectContext::aovs() {
    return aovs_ ? *aovs_ : aovs_.emplace(sources_.aovs());
}

ImageF EffectContext::download(const gl::Texture& texture, bool is_clamped) {
    const int top = view.whole_size->y - view.corner.y - view.size.y;
    ImageF image = read_finite(gpu.device(), texture, {view.corner.x, top}, resources.result);
    if (is_clamped) clamp_colors(image);
    return image;
}

gl::Texture EffectContext::upload_data(const std::function<glm::vec4(std::size_t)>& texel) {
    ImageF image(view.size.x, view.size.y);
    for (std::size_t i = 0; i < image.count(); ++i) image.data()[i] = texel(i);
    return upload(image);
}

gl::Texture EffectContext::data_texture(bool depth) {
    const Aovs& images = aovs();
    return upload_data([&](std::size_t i) {
        return glm::vec4(depth ? glm::vec3(images.depth.data()[i]) : images.normal.data()[i], 1);
    });
}

ShaderOptions EffectContext::shader_options(const Picture& picture, bool with_normal_depth) {
    const Viewpoint& eye = view.viewpoint;
    ShaderOptions made;
    made.set("u_image", upload(picture.pixels), bilinear_clamp)
        .set("u_corner", view.corner)
        .set("u_height", view.whole_size->y)
        .set("u_window", glm::dvec4((eye.high - eye.low) / glm::dvec2(view.size), eye.low))
        .set("u_perspective", !eye.orthographic)
        .set("u_world_to_eye", glm::dmat3(eye.from_world()));
    if (!with_normal_depth) return made;
    const Aovs& images = aovs();
    if (!normal_depth_)
        normal_depth_ =
            upload_data([&](std::size_t i) { return glm::vec4(images.normal.data()[i], images.depth.data()[i]); });
    return made.set("u_normal_depth", normal_depth_, nearest_clamp);
}

gl::Texture EffectContext::run(const std::string& shader, const ShaderOptions& options) {
    gl::Texture result = gpu.scratch({.size = view.size});
    gpu.draw_fullscreen("effects/" + shader + ".frag", {&options}, {.colors = {result}});
    return result;
}

}  // namespace tintype
