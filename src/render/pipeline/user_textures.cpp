#include "render/pipeline/user_textures.hpp"

#include "base/limits.hpp"
#include "image/convert.hpp"
#include "image/decode.hpp"
#include "render/textures/maps.hpp"
#include "world/environment/equirect.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

using gl::TextureType;

// The OpenGL specification's table of cube faces; s and t run from -1 to 1.
glm::vec3 cube_direction(int face, float s, float t) {
    const std::array<glm::vec3, 6> directions{
        {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
    return glm::normalize(directions.at(face));
}

class UserTextureBuilder {
public:
    UserTextureBuilder(const Texture& texture, const gl::Variable& sampler, ColorSpace color_space,
                       const ShaderResources& resources)
        : texture_(texture), layout_(sampler.layout), is_shadow_(sampler.kind == gl::Variable::Kind::shadow_sampler),
          encoding_(color_space == ColorSpace::linear && !is_shadow_ ? resources.textures.encoding : Encoding::none),
          resources_(resources) {}

    gl::Texture make() {
        const bool is_moved =
            texture_.scale != glm::dvec2(1) || texture_.offset != glm::dvec2(0) || texture_.rotation != 0;
        const auto* image = std::get_if<ImageTexture>(&texture_.type);
        const auto* cube = std::get_if<CubeTexture>(&texture_.type);
        const auto* volume = std::get_if<VolumeTexture>(&texture_.type);
        const bool is_stack = layout_ == TextureType::texture_3d || layout_ == TextureType::array;
        if (image != nullptr && !is_moved) {
            if (layout_ == TextureType::texture_2d && !is_shadow_)
                return resources_.textures
                    .get(*image, {encoding_, false, image->sampler.mips != Mips::none, image->flip})
                    .texture;
            return upload(shaped(read(image->file, image->flip && layout_ != TextureType::cube)));
        }
        if (cube == nullptr && volume == nullptr && layout_ != TextureType::cube) return upload(shaped(drawn()));
        if (is_moved || (cube != nullptr ? layout_ != TextureType::cube : volume == nullptr || !is_stack))
            refuse("this texture does not suit its sampler",
                   "a samplerCube takes a cube or an equirectangular image, and only a sampler3D or an array takes a "
                   "volume; those take no scale or offset");
        std::vector<ImageF> layers;
        for (const FileRef& file : cube != nullptr ? cube->files : volume->files)
            layers.push_back(read(file, cube == nullptr));
        return upload(layers);
    }

private:
    [[noreturn]] void refuse(std::string message, std::string hint = {}) const {
        throw bad_input(texture_.location.error(std::move(message), std::move(hint)));
    }

    ImageF read(const FileRef& file, bool flip) const {
        const FileData& data = resources_.files.read(file);
        ImageF image =
            to_linear(file.with_error_location([&] { return decode_image(data.bytes, data.name); }), encoding_);
        if (flip) image.flip_rows();
        return image;
    }

    // Renders a procedural texture, or an image with a transform, into plain texels.
    ImageF drawn() const {
        constexpr int side = 1024;
        const OptionalTexture source = texture_;
        ShaderOptions options;
        add_maps(options, {{"source_map", source, MapKind::color}}, resources_.textures, resources_.compute);
        const gl::Target target{.colors = {gl::Texture({.size = {side, side}})}};
        resources_.gpu.draw_fullscreen("materials/bake_texture.frag",
                                       {&options.define_if(encoding_ != resources_.textures.encoding, "ENCODE")},
                                       target);
        ImageF image(side, side);
        resources_.gpu.device().read(target, 0, side, image.data());
        return image;
    }

    // Converts one image to a 1D texture's row, a cube's six faces, or a single layer.
    std::vector<ImageF> shaped(ImageF picture) const {
        std::vector<ImageF> layers;
        if (layout_ == TextureType::texture_1d) {
            const bool is_upright = picture.width() == 1;
            layers.emplace_back(is_upright ? picture.height() : picture.width(), 1);
            std::copy_n(picture.data(), layers[0].width(), layers[0].data());
        }
        const int side = std::max(picture.width() / 4, 1);
        for (int face = 0; face < 6 && layout_ == TextureType::cube; ++face) {
            ImageF& made = layers.emplace_back(side, side);
            for (int y = 0; y < side; ++y) {
                for (int x = 0; x < side; ++x) {
                    const glm::vec2 at = (glm::vec2(x, y) + 0.5F) * 2.0F / float(side) - 1.0F;
                    made.at(x, y) = sample_bilinear(picture, equirect_uv(cube_direction(face, at.x, at.y)) *
                                                                 glm::vec2(picture.size()));
                }
            }
        }
        if (layers.empty()) layers.push_back(std::move(picture));
        return layers;
    }

    gl::Texture upload(const std::vector<ImageF>& layers) const {
        const glm::ivec2 size = layers[0].size();
        const bool is_square_enough = layout_ != TextureType::cube || size.x == size.y;
        if (!is_square_enough || std::ranges::any_of(layers, [&](const ImageF& layer) { return layer.size() != size; }))
            refuse("the images must all be of one size, and a cube's must be square");
        const int longest = layout_ == TextureType::texture_3d ? 2048 : limits::texture_side;
        if (std::max(size.x, size.y) > longest) refuse(fmt::format("its sides have a limit of {}", longest));

        gl::Texture made({size, is_shadow_ ? gl::Format::depth32f : gl::Format::rgba32f, layout_, int(layers.size()),
                          is_shadow_ ? 1 : gl::full_mip_count(size)});
        for (int i = 0; i < int(layers.size()); ++i) {
            std::vector<float> depths;
            if (is_shadow_)
                std::ranges::transform(layers[i].pixels(), std::back_inserter(depths),
                                       [](glm::vec4 texel) { return texel.r; });
            made.upload(is_shadow_ ? static_cast<const void*>(depths.data()) : layers[i].data(), 0, i);
        }
        if (!is_shadow_) made.generate_mips();
        return made;
    }

    const Texture& texture_;
    TextureType layout_;
    bool is_shadow_;
    Encoding encoding_;
    ShaderResources resources_;
};

std::optional<gl::Compare> comparison_of(const gl::Variable& sampler) {
    return sampler.kind == gl::Variable::Kind::shadow_sampler ? std::optional(gl::Compare::less_equal) : std::nullopt;
}

}  // namespace

gl::BoundTexture user_texture(const Texture& texture, const gl::Variable& sampler, ColorSpace color_space,
                              const ShaderResources& resources) {
    const std::string key = fmt::format("{} {} {}", texture.location.pointer, int(sampler.layout), int(sampler.kind));
    gl::Texture made = resources.user_textures[key];
    if (!made)
        made = resources.user_textures[key] = UserTextureBuilder(texture, sampler, color_space, resources).make();
    const auto sampler_of = [](const auto& type) {
        if constexpr (requires { type.sampler; })
            return type.sampler;
        else
            return Sampler{};
    };
    const Sampler chosen = std::visit(sampler_of, texture.type);
    // Built-in materials filter in their own code, because Mesa 22.3's filter draws rings.
    if (chosen.anisotropic)
        throw bad_input(texture.location.error(R"(your own shaders cannot have "filter": "anisotropic")",
                                               "use trilinear, with more samples"));
    return {made, chosen, comparison_of(sampler)};
}

gl::BoundTexture blank_texture(const gl::Variable& sampler, RenderContext& gpu) {
    const bool is_shadow = comparison_of(sampler).has_value();
    const gl::Texture made = gpu.scratch({.format = is_shadow ? gl::Format::depth32f : gl::Format::rgba32f,
                                          .layout = sampler.layout,
                                          .layers = sampler.layout == TextureType::cube ? 6 : 1});
    const glm::vec4 texel(is_shadow ? 1 : 0);
    for (int layer = 0; layer < made.spec().layers; ++layer) made.upload(&texel, 0, layer);
    return {made, bilinear_clamp, comparison_of(sampler)};
}

}  // namespace tintype
