#include "render/user_shaders/user_textures.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "image/convert.hpp"
#include "image/load.hpp"
#include "image/test_card.hpp"
#include "image/volume.hpp"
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
    UserTextureBuilder(const Texture& texture, const gl::Variable& sampler, const TextureUse& use,
                       const ShaderResources& resources)
        : texture_(texture), layout_(sampler.layout), is_shadow_(sampler.kind == gl::Variable::Kind::shadow_sampler),
          encoding_(use.color_space == ColorSpace::linear && !is_shadow_ ? resources.textures.encoding
                                                                         : Encoding::none),
          flips_(!use.is_top_down), has_mips_(use.sampler.filter >= Filter::trilinear), resources_(resources) {
        if (sampler.texel == gl::TexelKind::signed_integer || sampler.texel == gl::TexelKind::unsigned_integer ||
            layout_ == TextureType::multisample || layout_ == TextureType::cube_array)
            texture_.location.fail("only a target can feed a sampler of this type");
    }

    gl::Texture make() {
        const bool is_moved =
            texture_.scale != glm::dvec2(1) || texture_.offset != glm::dvec2(0) || texture_.rotation != 0;
        const auto* image = std::get_if<ImageTexture>(&texture_.type);
        const auto* card = std::get_if<TestCard>(&texture_.type);
        const auto* cube = std::get_if<CubeTexture>(&texture_.type);
        const auto* volume = std::get_if<VolumeTexture>(&texture_.type);
        const bool is_stack = layout_ == TextureType::texture_3d || layout_ == TextureType::array;
        if ((image != nullptr || card != nullptr) && !is_moved) {
            TexelOptions options = texel_options(image != nullptr ? *image : ImageTexture{.sampler = card->sampler},
                                                 MapKind::color, encoding_);
            options.flip = (image != nullptr ? image->flip : card->flip).value_or(flips_);
            options.mips = options.mips || has_mips_;
            options.heeds_color_space = false;
            if (layout_ == TextureType::texture_2d && !is_shadow_)
                return (image != nullptr ? resources_.textures.get(*image, options)
                                         : resources_.textures.get(*card, options))
                    .texture;
            AnyImage stored =
                image != nullptr ? decode(image->file, image->from_model) : test_card(card->number, card->size);
            apply_swizzle(stored, options.swizzle);
            return upload(
                shaped(linear(std::move(stored), options.encoding, options.flip && layout_ != TextureType::cube)));
        }
        if (cube == nullptr && volume == nullptr && layout_ != TextureType::cube) return upload(shaped(drawn()));
        if (is_moved || (cube != nullptr ? layout_ != TextureType::cube : volume == nullptr || !is_stack))
            texture_.location.fail(
                "this texture does not suit its sampler",
                "a samplerCube takes a cube or an equirectangular image, and only a sampler3D or an array takes a "
                "volume; those take no scale or offset");
        if (volume != nullptr && !volume->file.empty()) {
            const FileData& data = resources_.files.read(volume->file);
            return upload(volume->file.with_error_location([&] { return decode_volume(data.bytes, data.name); }));
        }
        std::vector<ImageF> layers;
        for (const FileRef& file : cube != nullptr ? cube->files : volume->files)
            layers.push_back(linear(decode(file), encoding_, cube != nullptr ? cube->flip : flips_));
        return upload(layers);
    }

private:
    AnyImage decode(const FileRef& file, const FileData& from_model = {}) const {
        return load_image(file.empty() ? from_model : resources_.files.read(file), {}, file);
    }

    static ImageF linear(AnyImage stored, Encoding encoding, bool flip) {
        ImageF image = to_linear(std::move(stored), encoding);
        if (flip) image.flip_rows();
        return image;
    }

    // Renders a procedural texture, or an image with a transform, into plain texels.
    ImageF drawn() const {
        OptionalTexture source = texture_;
        if (auto* image = std::get_if<ImageTexture>(&source->type)) image->heeds_color_space = false;
        ShaderOptions options;
        add_maps(options, {{"source_map", source, MapKind::color}}, resources_.textures, resources_.outputs);
        const gl::Target target{.colors = {gl::Texture({.size = {pattern_side, pattern_side}})}};
        resources_.gpu.draw_fullscreen("materials/bake_texture.frag",
                                       {&options.define_if(encoding_ != resources_.textures.encoding, "ENCODE")},
                                       target);
        ImageF image(pattern_side, pattern_side);
        resources_.gpu.device().read(target, 0, pattern_side, image.data());
        if (!flips_) image.flip_rows();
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
            texture_.location.fail("the images must all be of one size, and a cube's must be square");
        const int longest = layout_ == TextureType::texture_3d ? 2048 : limits::texture_side;
        if (std::max(size.x, size.y) > longest)
            texture_.location.fail(fmt::format("its sides have a limit of {}", longest));

        resources_.textures.count_once(fmt::format("{} {}", texture_.location.pointer, int(layout_)),
                                       std::int64_t{size.x} * size.y * std::ssize(layers), texture_.location);
        const bool has_mips = !is_shadow_ && layout_ != TextureType::rectangle;
        gl::Texture made({size, is_shadow_ ? gl::Format::depth32f : gl::Format::rgba32f, layout_, int(layers.size()),
                          has_mips ? gl::full_mip_count(size) : 1});
        for (int i = 0; i < int(layers.size()); ++i) {
            std::vector<float> depths;
            if (is_shadow_)
                std::ranges::transform(layers[i].pixels(), std::back_inserter(depths),
                                       [](glm::vec4 texel) { return texel.r; });
            made.upload(is_shadow_ ? static_cast<const void*>(depths.data()) : layers[i].data(), 0, i);
        }
        if (has_mips) made.generate_mips();
        return made;
    }

    const Texture& texture_;
    TextureType layout_;
    bool is_shadow_;
    Encoding encoding_;
    bool flips_;
    bool has_mips_;
    ShaderResources resources_;
};

std::optional<gl::Compare> comparison_of(const gl::Variable& sampler) {
    return sampler.kind == gl::Variable::Kind::shadow_sampler ? std::optional(gl::Compare::less_equal) : std::nullopt;
}

// Built-in materials filter in their own code, because Mesa 22.3's filter draws rings.
Sampler checked(Sampler sampler, const gl::Variable& variable, const SourceLocation& location) {
    if (sampler.anisotropic)
        location.fail(R"(your own shaders cannot have "filter": "anisotropic")", "use trilinear, with more samples");
    if (variable.layout != TextureType::rectangle) return sampler;
    // A rectangle has no mip levels, and cannot repeat.
    sampler.mips = Mips::none;
    if (sampler.wrap_u != Wrap::border) sampler.wrap_u = sampler.wrap_v = Wrap::clamp;
    return sampler;
}

gl::Texture one_texel(const gl::Variable& sampler, glm::vec4 value, const ShaderResources& resources) {
    gl::Texture& made =
        resources.state.textures[fmt::format("{} {} {} {}", int(sampler.layout), int(sampler.texel), value.r, value.b)];
    if (made) return made;
    constexpr std::array formats{gl::Format::rgba32f, gl::Format::rgba32i, gl::Format::rgba32ui, gl::Format::depth32f};
    const bool is_cube = sampler.layout == TextureType::cube || sampler.layout == TextureType::cube_array;
    made = gl::Texture(
        {.format = formats.at(std::size_t(sampler.texel)), .layout = sampler.layout, .layers = is_cube ? 6 : 1});
    made.clear();
    for (int layer = 0; layer < made.spec().layers && value != glm::vec4(0); ++layer) made.upload(&value, 0, layer);
    return made;
}

// Such as "usampler2DArray".
std::string sampler_type_for(const gl::TextureSpec& spec) {
    constexpr std::array prefixes{"", "i", "u", ""};
    constexpr std::array endings{"2D", "2DArray", "Cube", "3D", "CubeArray", "2DMS"};
    return fmt::format("{}sampler{}", prefixes.at(std::size_t(gl::traits_of(spec.format).kind)),
                       endings.at(std::size_t(spec.layout)));
}

}  // namespace

gl::BoundTexture user_texture(const Texture& texture, const gl::Variable& sampler, const TextureUse& use,
                              const ShaderResources& resources) {
    const auto* image = std::get_if<ImageTexture>(&texture.type);
    const std::string key = fmt::format(
        "{} {} {} {} {} {} {} {} {} {} {} {} {}", texture.location.pointer, texture.digest,
        image != nullptr ? image->file.path.string() + image->from_model.hash + image->swizzle : "", texture.scale.x,
        texture.scale.y, texture.offset.x, texture.offset.y, texture.rotation, int(sampler.layout), int(sampler.kind),
        int(use.color_space), use.is_top_down, use.sampler.filter >= Filter::trilinear);
    gl::Texture made = resources.state.textures[key];
    if (!made) made = resources.state.textures[key] = UserTextureBuilder(texture, sampler, use, resources).make();
    const auto sampler_of = []<class Type>(const Type& type) {
        if constexpr (std::is_base_of_v<Pattern, Type> || std::is_same_v<Type, TextureReference>)
            return Sampler{};
        else
            return type.sampler;
    };
    return {made, checked(use.sampler.applied_to(std::visit(sampler_of, texture.type)), sampler, texture.location),
            comparison_of(sampler)};
}

gl::BoundTexture stored_texture(const StoredTexture& stored, const Texture& reference, const gl::Variable& sampler,
                                const TextureUse& use, const ShaderResources& resources) {
    const auto& [name, choice] = std::get<TextureReference>(reference.type);
    const gl::TextureSpec undrawn{.format = name == "@shadow_map" ? gl::Format::depth32f : gl::Format::rgba32f};
    const gl::TextureSpec& spec = stored ? stored.spec() : undrawn;
    const gl::FormatTraits& format = gl::traits_of(spec.format);
    const bool is_resolved = spec.layout == TextureType::multisample && sampler.layout == TextureType::texture_2d;
    if ((sampler.layout != spec.layout && !is_resolved) ||
        (sampler.texel != format.kind && (sampler.texel != gl::TexelKind::real || !format.is_depth())))
        reference.location.fail(
            fmt::format("{} does not suit this sampler: it needs a {}", name, sampler_type_for(spec)),
            fmt::format("its format is {}{}", format.name,
                        sampler.texel == gl::TexelKind::depth ? ", and a shadow sampler needs depth" : ""));
    Sampler chosen = checked(use.sampler.applied_to(choice.applied_to(stored.sampler)), sampler, reference.location);
    if (!stored) return blank_texture(sampler, resources);
    if (format.is_integer()) {
        chosen.magnify_linear = chosen.minify_linear = false;
        chosen.mips = std::min(chosen.mips, Mips::nearest);
    }
    return {is_resolved ? stored.resolved(use.is_top_down) : stored.get(use.is_top_down, chosen.mips != Mips::none),
            chosen, comparison_of(sampler)};
}

gl::BoundTexture material_texture(const Material& material, const Texture& reference, const gl::Variable& sampler,
                                  TextureUse use, const ShaderResources& resources) {
    const auto& [name, choice] = std::get<TextureReference>(reference.type);
    const std::string wanted = name.substr(name.find('.') + 1);
    // glTF packs these two into one image.
    const char* swizzle = wanted == "metallic" ? "bbb1" : wanted == "roughness" ? "ggg1" : "";
    const std::string slot_name = wanted == "color"  ? "base_map"
                                  : *swizzle != '\0' ? "metallic_roughness_map"
                                                     : wanted + "_map";
    static const Material plain;
    std::vector<std::string> names{"@material.color", "@material.metallic", "@material.roughness"};
    for (const MapSlot& slot : map_slots(plain))
        if (slot.name != "base_map") names.push_back("@material." + replace_all(slot.name, "_map", ""));
    if (sampler.layout == TextureType::multisample)
        reference.location.fail("only a target can feed a sampler of this type");
    if (std::ranges::count(names, name) == 0)
        reference.location.fail("a material has no texture " + in_quotes(name), suggest(name, names));

    for (const MapSlot& slot : map_slots(material)) {
        if (slot.name != slot_name || !slot.texture) continue;
        Texture texture = *slot.texture;
        if (std::holds_alternative<TextureReference>(texture.type))
            return stored_texture(
                resources.outputs.texture(std::get<TextureReference>(texture.type).name, texture.location), texture,
                sampler, use, resources);
        if (auto* image = std::get_if<ImageTexture>(&texture.type)) {
            image->sampler = choice.applied_to(image->sampler);
            image->sampler.anisotropic = false;
            if (*swizzle != '\0') image->swizzle = swizzle;
        }
        if (slot.kind == MapKind::data) use.color_space = ColorSpace::display;  // It is never decoded.
        return user_texture(texture, sampler, use, resources);
    }
    return {one_texel(sampler, wanted.ends_with("normal") ? glm::vec4(0.5, 0.5, 1, 1) : glm::vec4(1), resources),
            nearest_clamp};
}

gl::BoundTexture blank_texture(const gl::Variable& sampler, const ShaderResources& resources) {
    if (sampler.kind == gl::Variable::Kind::image) return {};
    return {one_texel(sampler, glm::vec4(sampler.texel == gl::TexelKind::depth ? 1 : 0), resources), nearest_clamp,
            comparison_of(sampler)};
}

}  // namespace tintype
