#include "render/workshop.hpp"

namespace tintype {

Workshop::~Workshop() {
    stores.textures.end_job();
    stores.environments.end_job();
    stores.meshes.end_job();
    if (stores.has_device()) device().end_job();
}

gl::Texture Workshop::scratch(const gl::TextureSpec& spec) {
    for (const gl::Texture& texture : scratch_)
        if (texture.spec() == spec && !texture.is_shared()) return texture;
    // Tiles at the edge come in other sizes; what they leave unused must not pile up.
    constexpr std::size_t most_kept = 24;
    if (scratch_.size() >= most_kept)
        std::erase_if(scratch_, [](const gl::Texture& texture) { return !texture.is_shared(); });
    return scratch_.emplace_back(spec);
}

void Workshop::fill(const std::string& fragment, const Recipes& recipes, const gl::Target& target, gl::Blend blend) {
    device().draw(
        {.program = program({{gl::Stage::vertex, "fullscreen.vert"}, {gl::Stage::fragment, fragment}}, recipes),
         .target = target,
         .bindings = bindings_of(recipes),
         .blend = blend});
}

}  // namespace tintype
