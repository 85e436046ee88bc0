#include "render/core/render_context.hpp"

namespace tintype {

RenderContext::~RenderContext() {
    if (device_.is_started()) device().end_job();
}

gl::Texture RenderContext::scratch(const gl::TextureSpec& spec) {
    for (const gl::Texture& texture : scratch_)
        if (texture.spec() == spec && !texture.is_shared()) return texture;
    // Tiles at the edge come in other sizes; what they leave unused must not pile up.
    constexpr std::size_t most_kept = 24;
    if (scratch_.size() >= most_kept)
        std::erase_if(scratch_, [](const gl::Texture& texture) { return !texture.is_shared(); });
    return scratch_.emplace_back(spec);
}

const gl::Buffer& RenderContext::scratch_buffer(std::size_t bytes) {
    if (scratch_buffer_.bytes() < bytes) scratch_buffer_ = gl::Buffer::uninitialized(bytes);
    return scratch_buffer_;
}

const gl::Buffer& RenderContext::safeguard_flags() {
    if (!flags_) flags_ = gl::Buffer::zeros(16);
    return flags_;
}

void RenderContext::check_loops() const {
    if (is_flag_set(0))
        throw machine_failure(
            "the driver cut a shader's loop short, so the image would be wrong",
            "this Mesa allows 65535 iterations for all the loops of a few neighbouring pixels together. "
            "Look for an endless loop, take fewer steps, or use a GPU or a newer Mesa");
}

void RenderContext::draw_fullscreen(const std::string& fragment, const ShaderOptionList& options,
                                    const gl::Target& target, gl::Blend blend, const gl::Depth& depth) {
    device().draw(
        {.program = program({{gl::Stage::vertex, "fullscreen.vert"}, {gl::Stage::fragment, fragment}}, options),
         .target = target,
         .bindings = bindings_of(options),
         .depth = depth,
         .blend = blend});
}

}  // namespace tintype
