#include "render/pipeline/pass_attachments.hpp"

namespace tintype {

gl::Target PassAttachments::attach(int level, PassWrites& writes) {
    const bool has_level = pass_.level.is_given();
    const bool is_replaced = compiled_.replaces_all_slices(pass_);
    const gl::Depth depth = compiled_.depth_state(pass_);
    const bool uses_depth = depth.test != gl::Compare::always || depth.write || pass_.state.stencil ||
                            pass_.clear.clears_depth.value_or(false);
    if (layout_.draws_image()) start_image();
    if (layout_.depth == image_depth_target && uses_depth) start_image_depth();

    gl::Target target{.level = level, .size_if_empty = layout_.spec.size};
    for (const std::string& name : layout_.colors)
        target.colors.push_back(name.empty() ? gl::Texture() : writes.texture(name, has_level, is_replaced));
    if (state_.outputs.textures.contains(layout_.depth) &&
        (uses_depth || compiled_.access.writes.contains(layout_.depth)))
        target.depth = writes.texture(layout_.depth,
                                      has_level && state_.outputs.textures.at(layout_.depth).spec().levels > 1, false);
    if (layout_.depth.empty() && uses_depth) {
        gl::TextureSpec spec = layout_.spec;
        spec.format = gl::Format::depth32f;
        if (spec.layout == gl::TextureType::texture_3d) spec.layout = gl::TextureType::array;
        if (layout_.layers[0] && spec.layout != gl::TextureType::multisample) spec = {spec.size_at(level), spec.format};
        target.depth = gpu().scratch(spec);
    }
    return target;
}

bool PassAttachments::starts_from_background() const {
    if (!layout_.draws_image() || state_.outputs.textures.contains(image_target)) return false;
    const bool is_covered =
        compiled_.replaces_color(pass_) && (pass_.draws != DrawKind::screen || !pass_.has(glsl::Stage::vertex));
    return !is_covered || state_.shaders().inspector != nullptr;  // An inspector may draw only one pixel.
}

bool PassAttachments::clears_to_background() const {
    return layout_.draws_image() && CompiledPass::clears(pass_, pass_.clear.clears_color) && pass_.clear.colors.empty();
}

void PassAttachments::start_image() {
    state_.image_is_light = compiled_.draws_light;
    if (state_.outputs.textures.contains(image_target)) return;
    const gl::Texture image = gpu().scratch({.size = state_.plan.size});
    if (starts_from_background()) fill_with_background(image, false);
    state_.outputs.textures[image_target] = StoredTexture(image);
}

void PassAttachments::start_image_depth() {
    if (state_.outputs.textures.contains(image_depth_target)) return;
    const gl::Texture depth = gpu().scratch({.size = state_.plan.size, .format = gl::Format::depth24_stencil8});
    gpu().device().clear({.depth = depth}, {.depth = 1, .stencil = 0});
    state_.outputs.textures[image_depth_target] = StoredTexture(depth);
}

void PassAttachments::fill_with_background(const gl::Texture& image, bool is_top_down) {
    const auto& background = state_.background;
    if (const auto* texture = std::get_if<gl::Texture>(&background))
        image.copy_from(is_top_down ? texture->flipped() : *texture);
    else
        gpu().device().clear({.colors = {image}}, {.color = std::get<glm::vec4>(background)});
}

void PassAttachments::clear(const gl::Target& target) {
    const PassClear& clear = pass_.clear;
    gl::Clear values;
    if (clears_to_background())
        fill_with_background(target.colors[0], compiled_.is_top_down());
    else if (CompiledPass::clears(pass_, clear.clears_color))
        values = {.color = clear.colors.empty() ? glm::dvec4(0) : clear.colors[0], .color_of_outputs = clear.colors};
    if (target.depth && (layout_.depth.empty() || CompiledPass::clears(pass_, clear.clears_depth)))
        values.depth = float(clear.depth);
    if (target.depth && CompiledPass::clears(pass_, clear.clears_stencil)) values.stencil = clear.stencil;
    gpu().device().clear(target, values);
}

}  // namespace tintype
