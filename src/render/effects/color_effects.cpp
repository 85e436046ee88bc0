#include "render/effects/color_effects.hpp"

#include "image/color.hpp"

#include <glm/glm.hpp>

namespace tintype {
namespace {

// The Khronos PBR Neutral specification.
glm::vec3 neutral_curve(glm::vec3 color) {
    constexpr float fresnel = 0.04F, knee = 0.8F - fresnel, desaturation = 0.15F;
    const float lowest = std::min({color.r, color.g, color.b});
    color -= lowest < 2 * fresnel ? lowest - lowest * lowest / (4 * fresnel) : fresnel;
    const float peak = std::max({color.r, color.g, color.b});
    if (peak <= knee) return color;
    const float new_peak = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    return glm::mix(glm::vec3(new_peak), color * (new_peak / peak), 1 / (desaturation * (peak - new_peak) + 1));
}

// Stephen Hill's fit of the ACES RRT and sRGB ODT, with the usual gain of 1 / 0.6. The matrices are written by rows.
glm::vec3 aces_curve(glm::vec3 color) {
    constexpr glm::mat3 to_aces(0.59719F, 0.35458F, 0.04823F, 0.07600F, 0.90834F, 0.01566F, 0.02840F, 0.13383F,
                                0.83777F);
    constexpr glm::mat3 to_srgb(1.60475F, -0.53108F, -0.07367F, -0.10208F, 1.10813F, -0.00605F, -0.00327F, -0.07276F,
                                1.07602F);
    const glm::vec3 v = color / 0.6F * to_aces;
    return (v * (v + 0.0245786F) - 0.000090537F) / (v * (0.983729F * v + 0.4329510F) + 0.238081F) * to_srgb;
}

// Troy Sobotka's AgX with Blender's primaries, and Benjamin Wrensch's polynomial for its sigmoid.
glm::vec3 agx_curve(glm::vec3 color) {
    constexpr glm::mat3 to_rec2020(0.6274F, 0.3293F, 0.0433F, 0.0691F, 0.9195F, 0.0113F, 0.0164F, 0.0880F, 0.8956F);
    constexpr glm::mat3 to_srgb(1.6605F, -0.5876F, -0.0728F, -0.1246F, 1.1329F, -0.0083F, -0.0182F, -0.1006F, 1.1187F);
    constexpr glm::mat3 inset(0.856627F, 0.095121F, 0.048252F, 0.137319F, 0.761242F, 0.101439F, 0.111898F, 0.076799F,
                              0.811302F);
    static const glm::mat3 outset = glm::inverse(inset);
    constexpr float darkest_stop = -12.47393F, stops = 16.5F;
    const glm::vec3 x =
        glm::clamp((glm::log2(glm::max(color * to_rec2020 * inset, 1e-10F)) - darkest_stop) / stops, 0.0F, 1.0F);
    glm::vec3 sigmoid(0);
    for (const float factor : {15.5F, -40.14F, 31.96F, -6.868F, 0.4298F, 0.1191F, -0.00232F})
        sigmoid = sigmoid * x + factor;
    return glm::pow(glm::max(sigmoid * outset, 0.0F), glm::vec3(2.2F)) * to_srgb;
}

// `change` takes and gives a colour without its alpha.
void change_colors(Picture& picture, const auto& change) {
    picture.for_each_pixel([&](glm::vec4& pixel, glm::ivec2 position) {
        constexpr float faintest = 1e-20F;  // The tail of a blur can be so faint that 1 / alpha is infinite.
        if (pixel.a > faintest) pixel = {change(glm::vec3(pixel) * (1 / pixel.a), position) * pixel.a, pixel.a};
    });
}

void change_display_colors(Picture& picture, const auto& change) {
    const Display display(picture.encoding);
    change_colors(picture, [&](glm::vec3 color, glm::ivec2) { return display.decode(change(display.encode(color))); });
}

}  // namespace

void apply_effect(const Tonemap& tonemap, Picture& picture) {
    const auto gain = float(std::exp2(tonemap.exposure));
    const auto map_with = [&](const auto& curve) {
        change_colors(picture, [&](glm::vec3 color, glm::ivec2) {
            constexpr float brightest = 1e9F;  // Its square is finite.
            return glm::clamp(curve(glm::clamp(color * gain, 0.0F, brightest)), 0.0F, 1.0F);
        });
    };
    switch (tonemap.curve) {
    case Curve::neutral: return map_with([](glm::vec3 color) { return neutral_curve(color); });
    case Curve::aces: return map_with(aces_curve);
    case Curve::agx: return map_with(agx_curve);
    case Curve::reinhard: return map_with([](glm::vec3 color) { return color / (1.0F + color); });
    }
}

void apply_effect(const Grayscale&, Picture& picture) {
    change_display_colors(picture, [](glm::vec3 color) {
        return glm::vec3(glm::dot(color, {0.299F, 0.587F, 0.114F}));
    });
}

// The matrix of the W3C's Filter Effects, written by rows.
void apply_effect(const Sepia& sepia, Picture& picture) {
    constexpr glm::mat3 brown(0.393F, 0.769F, 0.189F, 0.349F, 0.686F, 0.168F, 0.272F, 0.534F, 0.131F);
    change_display_colors(picture,
                          [&](glm::vec3 color) { return glm::mix(color, color * brown, float(sepia.amount)); });
}

void apply_effect(const ColorShift& shift, Picture& picture) {
    change_display_colors(picture, [&](glm::vec3 color) { return color + glm::vec3(shift.shift); });
}

void apply_effect(const CubeLut& table, Picture& picture) {
    change_display_colors(picture, [&](glm::vec3 color) { return table.look_up(color); });
}

void apply_effect(const Vignette& vignette, Picture& picture) {
    const glm::vec2 half = glm::vec2(picture.whole_size) / 2.0F;
    change_colors(picture, [&](glm::vec3 color, glm::ivec2 position) {
        const float outward = glm::distance(glm::vec2(position) + 0.5F, half) / glm::length(half);
        return color * (1 - float(vignette.strength) * glm::smoothstep(float(vignette.radius), 1.0F, outward));
    });
}

ImageF shader_values(const Picture& picture, ColorSpace color_space) {
    const bool is_written = picture.written && picture.written->color_space == color_space;
    Picture values{(is_written ? picture.written->values : picture.pixels).clone()};
    const Display display(picture.encoding);
    values.for_each_pixel([&](glm::vec4& pixel, glm::ivec2) {
        if (!is_written) pixel = unpremultiplied(pixel);
        if (color_space == ColorSpace::display)
            pixel = is_written ? glm::clamp(pixel, 0.0F, 1.0F) : glm::vec4(display.encode(pixel), pixel.a);
    });
    return std::move(values.pixels);
}

void take_shader_values(Picture& picture, ImageF values, ColorSpace color_space, bool shows_alpha) {
    const Display display(picture.encoding);
    picture.pixels = values.clone();
    picture.for_each_pixel([&](glm::vec4& pixel, glm::ivec2) {
        const glm::vec3 color =
            color_space == ColorSpace::display ? display.decode(glm::vec3(pixel) + half_rounds_up) : glm::vec3(pixel);
        pixel = premultiplied({color, shows_alpha ? std::clamp(pixel.a, 0.0F, 1.0F) : 1});
    });
    picture.written = std::make_shared<const ShaderValues>(ShaderValues{std::move(values), color_space});
}

}  // namespace tintype
