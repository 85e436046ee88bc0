#include "render/core/pass_outputs.hpp"

#include "base/text.hpp"
#include "base/vectors.hpp"

#include <utility>

namespace tintype {

bool StoredTexture::has_row_order() const {
    using enum gl::TextureType;
    return spec().layout == texture_2d || spec().layout == array || spec().layout == multisample;
}

const gl::Texture& StoredTexture::get(bool top_down, bool with_mips) const {
    if (with_mips && spec().levels > 1 && !std::exchange(has_mips_, true)) {
        texture_.generate_mips();
        flipped_ = {};
    }
    if (top_down == is_top_down_ || !has_row_order()) return texture_;
    return flipped_ ? flipped_ : flipped_ = texture_.flipped();
}

const gl::Texture& StoredTexture::resolved(bool top_down) const {
    gl::Texture& mean = resolved_.at(top_down ? 1 : 0);
    if (!mean) mean = top_down == is_top_down_ ? texture_.resolved() : texture_.resolved().flipped();
    return mean;
}

Raster<glm::dvec4> StoredTexture::read_upright(int level, int layer) const {
    using enum gl::TextureType;
    Raster<glm::dvec4> texels =
        (spec().layout == multisample ? resolved(is_top_down_) : get(is_top_down_, level > 0)).read(level, layer);
    if (!is_top_down_ && !holds_picture_upside_down && spec().layout != cube && spec().layout != cube_array)
        texels.flip_rows();
    return texels;
}

void StoredTexture::set(gl::Texture written, bool top_down, bool has_mips) {
    texture_ = std::move(written);
    is_top_down_ = top_down;
    has_mips_ = has_mips || gl::traits_of(spec().format).kind != gl::TexelKind::real;  // OpenGL averages only colours.
    flipped_ = {};
    resolved_ = {};
}

StoredTexture StoredTexture::clone() const {
    StoredTexture copy({}, sampler);
    copy.holds_picture_upside_down = holds_picture_upside_down;
    copy.set(texture_.clone(), is_top_down_, has_mips_);
    return copy;
}

const StoredTexture& PassOutputs::texture(const std::string& name, const SourceLocation& location,
                                          std::vector<std::string> others) const {
    if (const auto found = textures.find(name); found != textures.end()) return found->second;
    for (const auto& [known, texture] : textures)
        if (known.starts_with('@')) others.push_back(known);
    location.fail("there is no texture " + in_quotes(name) + " here",
                  buffers.contains(name) ? R"(it is a buffer, which goes in "buffers" or "attributes")"
                                         : suggest(name, others));
}

const StoredBuffer& PassOutputs::buffer(const std::string& name, const SourceLocation& location) const {
    if (const auto found = buffers.find(name); found != buffers.end()) return found->second;
    const auto names = keys_of(buffers);
    location.fail("there is no buffer " + in_quotes(name),
                  names.empty() ? R"(declare it in the scene's "buffers")" : suggest(name, names));
}

}  // namespace tintype
