#include "world/import/common/phong_material.hpp"

#include "image/convert.hpp"
#include "image/load.hpp"
#include "image/png.hpp"
#include "image/texels.hpp"

#include <algorithm>

namespace tintype {
namespace {

const FileData& image_of(const Texture& texture) {
    return std::get<ImageTexture>(texture.type).from_model;
}

const std::string& swizzle_of(const Texture& texture) {
    return std::get<ImageTexture>(texture.type).swizzle;
}

// The texels from 0 to 1, without sRGB decoding.
ImageF decode_raw_values(const Texture& texture, bool is_color = false) {
    AnyImage image = load_image(image_of(texture), {.heeds_color_space = is_color});
    apply_swizzle(image, swizzle_of(texture));
    return to_linear(std::move(image), Encoding::none);
}

// A normal map's mean points out of the surface: it is blue.
bool is_normal_map(const Texture& texture) {
    const ImageF image = decode_raw_values(texture);
    glm::dvec4 sum(0);
    for (const glm::vec4& pixel : image.pixels()) sum += pixel;
    return sum.b > 1.2 * std::max(sum.r, sum.g);
}

bool has_alpha(const ImageF& image) {
    return std::ranges::any_of(image.pixels(), [](const glm::vec4& pixel) { return pixel.a < 1; });
}

// Combines two maps into one, at the larger of their sizes. A missing map counts as white. The result has the sampler
// and uv transform of the first map that is present.
Texture merge_maps(const OptionalTexture& first, const OptionalTexture& second, bool first_is_color,
                   const auto& make_merger) {
    std::array<ImageF, 2> images{first ? decode_raw_values(*first, first_is_color) : ImageF(1, 1, glm::vec4(1)),
                                 second ? decode_raw_values(*second) : ImageF(1, 1, glm::vec4(1))};
    const auto merge = make_merger(images[1]);
    const glm::ivec2 size = glm::max(images[0].size(), images[1].size());
    for (ImageF& image : images)
        if (image.size() != size) image = resample(image, {{0, 0}, image.size()}, size);
    Image8 merged(size.x, size.y);
    for (std::size_t i = 0; i < merged.count(); ++i)
        merged.data()[i] = glm::clamp(merge(images[0].data()[i], images[1].data()[i]), 0.0F, 1.0F) * 255.0F + 0.5F;

    Texture result = first ? *first : *second;
    std::get<ImageTexture>(result.type).from_model = FileData::of(image_of(result).name, encode_png(merged));
    std::get<ImageTexture>(result.type).swizzle.clear();
    return result;
}

// Fills the colour map's alpha from the opacity map: from its alpha if it uses that, or else from its brightness.
OptionalTexture pack_color_and_opacity(const OptionalTexture& color, const OptionalTexture& opacity) {
    if (!opacity || (color && image_of(*color).hash == image_of(*opacity).hash && swizzle_of(*opacity).empty()))
        return color;
    return merge_maps(color, opacity, true, [](const ImageF& mask) {
        return [by_alpha = has_alpha(mask)](glm::vec4 texel, glm::vec4 coverage) {
            return glm::vec4(glm::vec3(texel), by_alpha ? coverage.a : (coverage.r + coverage.g + coverage.b) / 3);
        };
    });
}

// Packs roughness into green and metallic into blue, as glTF does. Reading those same channels works both for grey maps
// and for a map that is already packed.
OptionalTexture pack_roughness_and_metallic(const OptionalTexture& roughness, const OptionalTexture& metallic) {
    if (!roughness && !metallic) return std::nullopt;
    return merge_maps(roughness, metallic, false, [](const ImageF&) {
        return [](glm::vec4 rough, glm::vec4 metal) { return glm::vec4(1, rough.g, metal.b, 1); };
    });
}

double clamp_non_negative(double value, double maximum) {
    return value > 0 ? std::min(value, maximum) : 0;  // NaN gives 0 too.
}

glm::vec3 sanitize_color(glm::vec3 color) {
    return {clamp_non_negative(color.r, Range::max_magnitude), clamp_non_negative(color.g, Range::max_magnitude),
            clamp_non_negative(color.b, Range::max_magnitude)};
}

// The colour that multiplies a map. Exporters write black when the map replaces the colour, so that becomes white.
glm::vec3 color_factor(const std::optional<glm::vec3>& color, const OptionalTexture& map, glm::vec3 fallback) {
    const glm::vec3 sanitized = sanitize_color(color.value_or(glm::vec3(0)));
    if (map && sanitized == glm::vec3(0)) return glm::vec3(1);
    return color ? sanitized : fallback;
}

double roughness_of(const PhongMaterial& phong) {
    if (phong.roughness_map) return 1;
    if (phong.roughness) return clamp_non_negative(*phong.roughness, 1);
    if (phong.specular == glm::vec3(0)) return 1;
    if (!phong.shininess) return Pbr().roughness;
    // The lobes match when exponent = 2 / alpha² - 2 (Walter et al. 2007), and alpha is the roughness squared.
    return std::pow(2 / (clamp_non_negative(*phong.shininess, 1e6) + 2), 0.25);
}

Pbr to_pbr(const PhongMaterial& phong) {
    Pbr pbr;
    pbr.roughness = roughness_of(phong);
    pbr.metallic = phong.metallic_map ? 1 : clamp_non_negative(phong.metallic.value_or(0), 1);
    pbr.metallic_roughness_map = pack_roughness_and_metallic(phong.roughness_map, phong.metallic_map);
    pbr.occlusion_map = phong.occlusion_map;
    pbr.emissive = color_factor(phong.emissive, phong.emissive_map, glm::vec3(0));
    pbr.emissive_map = phong.emissive_map;
    pbr.normal_map = phong.normal_map;
    if (!pbr.normal_map && phong.bump_map && is_normal_map(*phong.bump_map)) {
        pbr.normal_map = phong.bump_map;
        pbr.normal_scale = phong.bump_scale;
    } else if (!pbr.normal_map && phong.bump_map) {
        pbr.bump_map = phong.bump_map;
        pbr.bump_height *= phong.bump_scale;
    }
    return pbr;
}

}  // namespace

MaterialPtr convert_material(const PhongMaterial& phong, std::string name) {
    Material material{.color = color_factor(phong.diffuse, phong.diffuse_map, default_grey),
                      .texture = pack_color_and_opacity(phong.diffuse_map, phong.opacity_map),
                      .opacity = clamp_non_negative(phong.opacity, 1),
                      .name = name.empty() ? "default" : std::move(name)};
    if (phong.unlit)
        material.type = Unlit{};
    else
        material.type = to_pbr(phong);
    return std::make_shared<const Material>(std::move(material));
}

MaterialPtr default_material(const Mesh& mesh, std::string name) {
    return convert_material({.diffuse = mesh.colors.empty() ? default_grey : glm::vec3(1)}, std::move(name));
}

}  // namespace tintype
