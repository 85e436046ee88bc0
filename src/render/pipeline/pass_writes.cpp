#include "render/pipeline/pass_writes.hpp"

namespace tintype {

gl::Texture PassWrites::texture(const std::string& name, bool has_level, bool is_replaced) {
    if (const auto known = textures_.find(name); known != textures_.end()) return known->second.texture;
    const StoredTexture& stored = state_.textures.at(name);
    const bool keeps_contents = has_level || !is_replaced;
    gl::Texture texture = stored.get(keeps_contents ? is_top_down_ : stored.is_top_down(), has_level);
    if (inputs_.contains(name)) {
        const gl::Texture copy = gpu_.scratch(stored.spec());
        if (keeps_contents) copy.copy_from(texture);
        texture = copy;
    }
    return textures_.emplace(name, WrittenTexture{texture, has_level}).first->second.texture;
}

gl::Buffer PassWrites::buffer(const ResourceName& name) {
    gl::Buffer& written = buffers_[name.reference()];
    if (written) return written;
    const gl::Buffer& stored = state_.buffer(name.reference(), name.location).buffer;
    return written = inputs_.contains(name.reference()) ? stored.clone() : stored;
}

void PassWrites::commit() {
    gpu_.device().finish_writes();
    for (const auto& [name, written] : textures_)
        state_.textures.at(name).set(written.texture, is_top_down_, written.has_level);
    for (const auto& [name, written] : buffers_) state_.buffers.at(name).buffer = written;
}

}  // namespace tintype
