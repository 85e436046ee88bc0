#include "scene/texture.hpp"

#include "base/slots.hpp"

namespace tintype {
namespace {

Slot wrap_slot(Sampler& sampler) {
    const auto store = [&sampler](std::size_t i) { sampler.wrap_u = sampler.wrap_v = Wrap(i); };
    return {form::Word{{"repeat", "clamp", "mirror", "border"}, store}, "repeat"};
}

Slot filter_slot(Sampler& sampler) {
    enum Filter : std::size_t { nearest, linear, trilinear, anisotropic };
    const auto store = [&sampler](std::size_t filter) {
        sampler.magnify_linear = sampler.minify_linear = filter != nearest;
        sampler.mips = filter >= trilinear ? Mips::linear : Mips::none;
        sampler.anisotropic = filter == anisotropic;
    };
    return {form::Word{{"nearest", "linear", "trilinear", "anisotropic"}, store}, "trilinear"};
}

void describe_two_colors(Fields& f, std::vector<glm::vec3>& colors, std::string_view doc) {
    Slot list = slot::list(colors, [](glm::vec3& color) { return slot::color(color); });
    std::get<form::List>(list.form).begin = [&colors] { colors.clear(); };
    list.initial = Json::Array{slot::color(colors[0]).initial, slot::color(colors[1]).initial};
    f.add("colors", std::move(list), doc);
    f.forbid(
        "colors", [&colors] { return colors.size() != 2; }, "expected two colours");
}

}  // namespace

void ImageTexture::describe(Fields& f) {
    f.add("file", slot::file(file), "The image.").required();
    f.add("wrap", wrap_slot(sampler), "What lies outside coordinates 0 to 1.");
    f.add("border_color", slot::color_with_alpha(sampler.border), "The colour outside, for `border`.");
    f.add("filter", filter_slot(sampler),
          "`nearest` and `linear` use no mip levels. `anisotropic` keeps slanted surfaces sharper, at a cost.");
}

void Checker::describe(Fields& f) {
    f.add("squares", slot::number(squares, {.min = 0, .max = 1e6, .above_min = true}), "Squares along each side, n.");
    describe_two_colors(f, colors, "The first is where ⌊u·n⌋ + ⌊v·n⌋ is even.");
}

void Texture::describe(Fields& f) {
    f.add("scale", slot::number_or_vector(scale), "The texture is read at uv·`scale` + `offset`.");
    f.add("offset", slot::number_or_vector(offset), "See `scale`.");
    f.add("rotation", slot::number(rotation), "Turns the coordinates anticlockwise, in degrees, after `scale`.");
    f.add("uv_set", slot::integer(uv_set, zero_to_one), "Which of a model's texture coordinates to use.");
}

Slot texture_slot(OptionalTexture& target) {
    const form::File path{[&target](FileRef file) { target = Texture{ImageTexture{.file = std::move(file)}}; }};
    return slot::either({slot::typed("texture", target, true), {path}});
}

}  // namespace tintype
