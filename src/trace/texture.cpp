#include "trace/texture.hpp"

#include "image/color.hpp"

namespace tintype::trace {
namespace {

glm::vec4 decode(glm::u8vec4 texel, bool is_srgb) {
    const SrgbTables& srgb = SrgbTables::get();
    return is_srgb ? glm::vec4(srgb.decode(texel.r), srgb.decode(texel.g), srgb.decode(texel.b), float(texel.a) / 255)
                   : glm::vec4(texel) / 255.0F;
}

glm::vec4 decode(glm::vec4 texel, bool) {
    return texel;
}

// Gives -1 for the border.
int wrap(int index, int size, Wrap mode) {
    if (index >= 0 && index < size) return index;
    if (mode == Wrap::border) return -1;
    if (mode == Wrap::clamp) return std::clamp(index, 0, size - 1);
    const int period = mode == Wrap::mirror ? 2 * size : size, rest = index % period,
              inside = rest < 0 ? rest + period : rest;
    return inside < size ? inside : period - 1 - inside;
}

template <class Pixel>
glm::vec4 filter(const Raster<Pixel>& texels, bool is_srgb, const Sampler& sampler, glm::vec2 uv, bool is_linear) {
    const auto fetch = [&](int x, int y) {
        x = wrap(x, texels.width(), sampler.wrap_u);
        y = wrap(y, texels.height(), sampler.wrap_v);
        return x < 0 || y < 0 ? sampler.border : decode(texels.at(x, y), is_srgb);
    };
    glm::vec2 position = uv * glm::vec2(texels.size()) - (is_linear ? 0.5F : 0);
    if (!(std::abs(position.x) + std::abs(position.y) < 1e9F)) position = {};  // An int must hold it.
    const glm::vec2 corner = glm::floor(position), blend = position - corner;
    const int x = int(corner.x), y = int(corner.y);
    if (!is_linear) return fetch(x, y);
    return glm::mix(glm::mix(fetch(x, y), fetch(x + 1, y), blend.x),
                    glm::mix(fetch(x, y + 1), fetch(x + 1, y + 1), blend.x), blend.y);
}

}  // namespace

glm::vec4 Map::at(glm::vec2 uv, bool is_filtered) const {
    uv = transform * glm::vec3(uv, 1);
    const glm::vec4 value = std::visit(
        [&](const auto& texels) {
            return filter(texels, image->is_srgb, sampler, uv, is_filtered && sampler.magnify_linear);
        },
        image->texels);
    return image->is_premultiplied ? unpremultiplied(value) : value;
}

glm::vec2 Map::texel_size() const {
    const glm::vec2 size = std::visit([](const auto& texels) { return texels.size(); }, image->texels);
    return 1.0F / (size * glm::max(glm::vec2(glm::length(transform[0]), glm::length(transform[1])), 1e-6F));
}

}  // namespace tintype::trace
