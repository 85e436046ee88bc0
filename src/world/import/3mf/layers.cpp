#include "world/import/3mf/layers.hpp"

#include "image/color.hpp"
#include "image/convert.hpp"
#include "image/load.hpp"
#include "image/png.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"

#include <algorithm>

namespace tintype::three_mf {
namespace {

const Image8& pixels_of(const LayerImage& image) {
    if (image.pixels.count() > 0) return image.pixels;
    AnyImage decoded = load_image(image.texture.from_model, {.heeds_color_space = true});
    if (auto* bytes = std::get_if<Image8>(&decoded)) return image.pixels = std::move(*bytes);
    const ImageF values = to_linear(std::move(decoded), Encoding::none);
    image.pixels = {values.width(), values.height()};
    std::ranges::transform(values.pixels(), image.pixels.data(),
                           [](glm::vec4 value) { return glm::u8vec4(glm::clamp(value, 0.0F, 1.0F) * 255.0F + 0.5F); });
    return image.pixels;
}

int wrapped(float index, int size, Wrap wrap) {
    const auto side = float(size);
    if (wrap == Wrap::repeat) index = glm::mod(index, side);
    if (wrap == Wrap::mirror) index = side - 0.5F - std::abs(glm::mod(index, 2 * side) + 0.5F - side);
    return index > 0 ? int(std::min(index, side - 1)) : 0;
}

glm::vec4 read_image(const LayerImage& image, glm::vec2 uv) {
    const Image8& pixels = pixels_of(image);
    const Sampler& sampler = image.texture.sampler;
    const glm::vec2 at = glm::vec2(uv.x, 1 - uv.y) * glm::vec2(pixels.size()) - 0.5F;
    const glm::vec2 low = sampler.magnify_linear ? glm::floor(at) : glm::round(at),
                    share = (at - low) * float(sampler.magnify_linear);
    const auto texel = [&](float dx, float dy) {
        return glm::vec4(pixels.at(wrapped(low.x + dx, pixels.width(), sampler.wrap_u),
                                   wrapped(low.y + dy, pixels.height(), sampler.wrap_v)));
    };
    glm::vec4 color =
        glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x), share.y) /
        255.0F;
    if (glm::any(image.is_clear_outside && glm::notEqual(uv, glm::clamp(uv, 0.0F, 1.0F)))) color.a = 0;
    return color;
}

// `color_of` gives a layer's sRGB colour. What lies over a material is blended first, and then laid on it.
glm::vec3 blend(const LayerStack& layers, const auto& color_of) {
    const glm::vec3 base = linear_vertex_color(color_of(layers[0]));
    if (layers.size() == 1) return base;
    const std::size_t first = layers[0].is_material ? 1 : 0;
    glm::vec4 sum = first == 0 ? glm::vec4(base, 1) : linear_vertex_color(color_of(layers[1]));
    for (const Layer& layer : std::span(layers).subspan(first + 1)) {
        const glm::vec4 color = linear_vertex_color(color_of(layer));
        sum = layer.multiplies ? sum * color : glm::mix(sum, glm::vec4(glm::vec3(color), 1), color.a);
    }
    return first == 0 ? glm::vec3(sum) : glm::mix(base, glm::vec3(sum), sum.a);
}

glm::u8vec4 encoded(glm::vec3 linear) {
    const SrgbTables& srgb = SrgbTables::get();
    return {srgb.encode(linear.r), srgb.encode(linear.g), srgb.encode(linear.b), 255};
}

MaterialPtr material_with(const Image8& image, const std::string& name, const Sampler& sampler) {
    return convert_material({.diffuse_map = Texture{ImageTexture{.from_model = FileData::of(name, encode_png(image)),
                                                                 .sampler = sampler}}});
}

}  // namespace

glm::vec3 blend_layers(const LayerStack& layers, glm::vec3 weights) {
    return blend(layers, [&](const Layer& layer) {
        const glm::vec4 value =
            layer.corners[0] * weights.x + layer.corners[1] * weights.y + layer.corners[2] * weights.z;
        return layer.image != nullptr ? read_image(*layer.image, value) : value;
    });
}

MaterialPtr flatten_layers(const LayerStack& layers, const std::string& name) {
    const LayerImage& image =
        *std::ranges::find_if(layers, [](const Layer& layer) { return layer.image != nullptr; })->image;
    const auto blend_with = [&](glm::vec4 texel) {
        return blend(layers, [&](const Layer& layer) { return layer.image != nullptr ? texel : layer.corners[0]; });
    };
    Image8 result = pixels_of(image).clone();
    for (glm::u8vec4& pixel : result.pixels()) pixel = encoded(blend_with(glm::vec4(pixel) / 255.0F));
    Sampler sampler = image.texture.sampler;
    if (layers[0].image == nullptr) {
        if (image.is_clear_outside.x) sampler.wrap_u = Wrap::border;
        if (image.is_clear_outside.y) sampler.wrap_v = Wrap::border;
        sampler.border = {blend_with({1, 1, 1, 0}), 1};
    }
    return material_with(result, name, sampler);
}

MaterialPtr bake_layers(const std::vector<LayerStack>& stacks, const std::string& name, std::vector<glm::vec2>& uvs) {
    // A triangle takes half of its cell, less a margin of one texel for the filter.
    const int across = int(std::ceil(std::sqrt(double(stacks.size())))), cell = std::clamp(2048 / across, 4, 512);
    const auto inner = float(cell - 2);
    Image8 atlas(across * cell, across * cell, glm::u8vec4(255));
    for (int i = 0; i < std::ssize(stacks); ++i) {
        const glm::ivec2 corner = glm::ivec2(i % across, i / across) * cell;
        for (int y = 0; y < cell; ++y) {
            for (int x = 0; x < std::min(cell + 2 - y, cell); ++x) {
                const glm::vec2 at = (glm::vec2(x, y) - 0.5F) / inner;
                atlas.at(corner.x + x, corner.y + y) = encoded(blend_layers(stacks[i], {1 - at.x - at.y, at}));
            }
        }
        for (const glm::vec2 offset : {glm::vec2(0), glm::vec2(inner, 0), glm::vec2(0, inner)})
            uvs.push_back((glm::vec2(corner) + 1.0F + offset) / float(atlas.width()));
    }
    atlas.flip_rows();
    return material_with(atlas, name, bilinear_clamp);
}

}  // namespace tintype::three_mf
