#include "scene/texture.hpp"

#include "base/limits.hpp"
#include "base/slots.hpp"

namespace tintype {
namespace {

const std::vector<std::string_view> wrap_words{"repeat", "clamp", "mirror", "border"};
const std::vector<std::string_view> filter_words{"nearest", "linear", "trilinear", "anisotropic"};

Slot wrap_slot(Sampler& sampler) {
    const auto store = [&sampler](std::size_t i) { sampler.wrap_u = sampler.wrap_v = Wrap(i); };
    return {form::Word{wrap_words, store}, sampler.wrap_u == Wrap::repeat ? "repeat" : "clamp"};
}

Slot filter_slot(Sampler& sampler) {
    const auto store = [&sampler](std::size_t i) { sampler = SamplerChoice{.filter = Filter(i)}.applied_to(sampler); };
    return {form::Word{filter_words, store}, sampler.mips == Mips::none ? "linear" : "trilinear"};
}

void describe_flip(Fields& f, std::optional<bool>& flip) {
    f.add("flip", slot::flag(flip),
          "Whether the image's bottom row is at v = 0. `false` puts its top row there. Defaults to `true`, except in "
          "Vulkan shaders.");
}

void describe_sampler(Fields& f, Sampler& sampler, bool wraps = true) {
    if (wraps) f.add("wrap", wrap_slot(sampler), "How texture coordinates outside 0 to 1 are handled.");
    f.add("filter", filter_slot(sampler),
          "The texture filter. `nearest` and `linear` use no mipmaps. `anisotropic` is slower, and keeps slanted "
          "surfaces sharper.");
}

}  // namespace

Sampler SamplerChoice::applied_to(Sampler sampler) const {
    if (filter) {
        sampler.magnify_linear = sampler.minify_linear = filter != Filter::nearest;
        sampler.mips = filter >= Filter::trilinear ? Mips::linear : Mips::none;
        sampler.anisotropic = filter == Filter::anisotropic;
    }
    if (wrap) sampler.wrap_u = sampler.wrap_v = *wrap;
    if (border) sampler.border = *border;
    return sampler;
}

void SamplerChoice::describe(Fields& f) {
    f.keep_location(location);
    f.add("filter", slot::word(filter, filter_words),
          "The texture filter. Only `trilinear` and `anisotropic` use mipmaps.");
    f.add("wrap", slot::word(wrap, wrap_words), "How texture coordinates outside 0 to 1 are handled.");
    f.add("border_color", {form::Color{true, [this](glm::vec4, glm::vec4 written) { border = written; }}},
          "The value outside the texture when `wrap` is `border`.");
}

void ImageTexture::describe(Fields& f) {
    f.add("file", slot::file(file), "The image file.").required();
    describe_sampler(f, sampler);
    f.add("border_color", slot::color_with_alpha(sampler.border),
          "The colour outside the image when `wrap` is `border`.");
    describe_flip(f, flip);
    f.add("srgb", slot::flag(srgb),
          "Whether the image is decoded from sRGB to linear values. By default, its use decides.");
    f.add("swizzle", slot::text(swizzle),
          "The source of each of the four channels: `r`, `g`, `b`, `a`, `0` or `1`. For example, `\"r001\"` makes a "
          "texture of one channel.");
    f.forbid(
        "swizzle",
        [this] {
            return !swizzle.empty() &&
                   (swizzle.size() != 4 || swizzle.find_first_not_of("rgba01") != std::string::npos);
        },
        "expected four of r, g, b, a, 0 and 1");
}

void TestCard::describe(Fields& f) {
    f.add("number", slot::integer(number, {.min = 1, .max = 1000}), "Each number gives a different picture.");
    f.add("size", slot::vector(size, {.min = 1, .max = limits::texture_side}), "Its width and height, in pixels.");
    describe_sampler(f, sampler);
    describe_flip(f, flip);
}

void Pattern::describe_colors(Fields& f, std::string_view doc) {
    f.add("colors", slot::list(colors, [](glm::vec3& color) { return slot::color(color); }), doc);
    f.forbid(
        "colors", [this] { return !colors.empty() && colors.size() != 2; }, "expected two colours");
}

void Checker::describe(Fields& f) {
    f.add("squares", slot::number(squares, {.min = 0, .max = 1e6, .exclusive_min = true}),
          "The number of squares along each side, n.");
    describe_colors(f, "The two colours, by default black and white. The first is used where ⌊u·n⌋ + ⌊v·n⌋ is even.");
}

void Brick::describe(Fields& f) {
    f.add("size", slot::number_or_vector(size, {.min = 1e-6}),
          "The size of one brick with its mortar, in texture coordinates.");
    f.add("mortar", slot::number(mortar, not_negative), "The width of the mortar joints, in texture coordinates.");
    f.add("row_offset", slot::number(row_offset),
          "How far each row is shifted from the previous one, in brick lengths.");
    describe_colors(f, "Two colours: that of the bricks, then that of the mortar.");
}

void Noise::describe(Fields& f) {
    f.add("frequency", slot::integer(frequency, {.min = 1, .max = 1024}),
          "The number of clouds or veins along each side.");
    f.add("octaves", slot::integer(octaves, {.min = 1, .max = 10}),
          "The number of layers of noise, each finer than the last.");
    f.add("seed", slot::integer(seed, {.min = 0, .max = 1e6}),
          "The random seed. Each value gives a different pattern.");
    describe_colors(f, "Two colours: for `noise`, those of low and of high values; for `marble`, those of the veins "
                       "and of the stone.");
}

void Mandelbrot::describe(Fields& f) {
    f.add("center", slot::vector(center), "The point of the complex plane at uv (0.5, 0.5).");
    f.add("width", slot::number(width, positive),
          "The width of the part of the complex plane that is shown from u = 0 to 1.");
    f.add("iterations", slot::integer(iterations, {.min = 1, .max = 500}),
          "The maximum number of iterations. More show finer detail.");
    describe_colors(
        f, "Two colours: the first for points inside the set or far from it, and the second for points near its edge.");
}

void CubeTexture::describe(Fields& f) {
    f.add("faces", slot::list(files, slot::file), "Six square images in OpenGL's order: +X, −X, +Y, −Y, +Z, −Z.")
        .required();
    describe_sampler(f, sampler, false);
    f.add("flip", slot::flag(flip), "Whether each face is turned upside down.");
    f.forbid(
        "faces", [this] { return files.size() != 6; }, "expected six images");
}

void VolumeTexture::describe(Fields& f) {
    f.add("slices", slot::list(files, slot::file), "The slices from w = 0 to 1, as images of equal size.");
    f.add("file", slot::file(file), "A `.bin` volume from Shadertoy, in place of `slices`.");
    describe_sampler(f, sampler);
    f.forbid(
        "slices", [this] { return files.empty() == file.empty() || files.size() > limits::texture_layers; },
        R"(expected from 1 to 2048 images, or else a "file")");
}

void TextureReference::describe(Fields& f) {
    f.add("name", slot::text(name),
          "The image to use, such as `@NAME` for a target. [Shaders](shaders.md#textures) lists them all. Its filter "
          "and "
          "wrap are the target's unless they are given here.")
        .required();
    sampler.describe(f);
}

void Texture::describe(Fields& f) {
    f.keep_location(location);
    f.keep_digest(digest);
    f.add("scale", slot::number_or_vector(scale),
          "Scales the texture coordinates: the texture is sampled at uv·`scale` + `offset`.");
    f.add("offset", slot::number_or_vector(offset), "Shifts the texture coordinates, after `scale`.");
    f.add("rotation", slot::number(rotation),
          "Rotates the texture coordinates anticlockwise, in degrees, after `scale`.");
    f.add("uv_set", slot::integer(uv_set, zero_to_one), "Which of a model's two sets of texture coordinates to use.");
}

Slot texture_slot(OptionalTexture& target) {
    const form::File path{[&target](const FileRef& file) {
        target = Texture{.type = ImageTexture{file}, .location = {file.origin, file.pointer}};
    }};
    const form::Text reference{[&target](const std::string& name, const SourceLocation& location) {
                                   target = Texture{.type = TextureReference{name}, .location = location};
                               },
                               "@"};
    return slot::either({slot::typed("texture", target, true), {reference}, {path}});
}

}  // namespace tintype
