#include "render/pipeline/pass_checks.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

const char* kind_text(gl::TexelKind kind) {
    return kind == gl::TexelKind::signed_integer     ? "integers"
           : kind == gl::TexelKind::unsigned_integer ? "unsigned integers"
                                                     : "floats";
}

}  // namespace

void check_outputs(const UserPass& pass, const PassLayout& layout, const Pipeline& pipeline, const UserProgram& program,
                   bool fills_all) {
    const auto goes_to = [](const ColorOutput& output, int location) {
        return output.location < 0 || output.location == location;
    };
    for (const ColorOutput& output : program.outputs())
        if (output.location >= std::ssize(layout.colors) && !(pass.outputs && pass.outputs->empty()))
            pass.location().fail(fmt::format("no target receives the output {}, at location {}", in_quotes(output.name),
                                             output.location),
                                 R"(give each location a target, "@image" or null in "outputs")");
    for (int location = 0; location < std::ssize(layout.colors); ++location) {
        if (layout.colors[location].empty()) continue;
        const ResourceName name = pass.outputs ? pass.outputs->at(location) : ResourceName{{}, pass.location()};
        const bool is_target = layout.colors[location] != image_target;
        const gl::FormatTraits& format =
            gl::traits_of(is_target ? find_target(pipeline, name).format : gl::Format::rgba32f);
        const auto output =
            std::ranges::find_if(program.outputs(), [&](const ColorOutput& any) { return goes_to(any, location); });
        if (output == program.outputs().end() && fills_all)
            name.location.fail(fmt::format("nothing writes the target {} here: the shader has no output at location {}",
                                           in_quotes(name.name), location));
        if (output != program.outputs().end() && output->kind != format.kind)
            name.location.fail(
                fmt::format("the output {} holds {}, which do not fit {}", in_quotes(output->name),
                            kind_text(output->kind),
                            is_target ? fmt::format("the format {} of the target {}", format.name, in_quotes(name.name))
                                      : "the image"),
                "integers need a format that ends in i, and unsigned integers one that ends in ui");
    }
    if (pass.state.blend.size() > 1 && pass.state.blend.size() != layout.colors.size())
        pass.location().fail(R"("blend" must have one entry, or one for each output)");
}

std::optional<gl::Format> declared_format(const ShaderInterface& interface, const std::string& image) {
    for (const glsl::Declaration& declaration : interface.declarations())
        for (std::size_t i = 0; i < gl::format_traits.size() && declaration.name == image; ++i)
            if (glsl::has_word(lowercase(declaration.layout), gl::format_traits.at(i).name)) return gl::Format(i);
    return std::nullopt;
}

void check_image(const gl::Variable& image, const ImageBinding& binding, const gl::TextureSpec& target,
                 const ShaderInterface& interface) {
    const auto& [name, location] = binding.target;
    const gl::FormatTraits& format = gl::traits_of(target.format);
    const std::optional<gl::Format> declared = declared_format(interface, image.name);
    const bool is_storable = target.format != gl::Format::srgb8_alpha8 &&
                             (format.channels != 3 || target.format == gl::Format::r11f_g11f_b10f);
    if (declared.value_or(target.format) != target.format || image.texel != format.kind || !is_storable)
        location.fail(fmt::format("the format {} of the target {} does not fit the image {}", format.name,
                                  in_quotes(name), in_quotes(image.name)),
                      declared
                          ? fmt::format(R"(give the target "format": "{}", as the shader declares)",
                                        gl::traits_of(*declared).name)
                          : fmt::format("the image holds {}, in one, two or four channels", kind_text(image.texel)));
    if (image.layout != (binding.layer ? gl::TextureType::texture_2d : target.layout))
        location.fail(
            fmt::format("the type of the target {} does not suit the image {}", in_quotes(name), in_quotes(image.name)),
            R"(an image2D takes a 2d target, or one "layer" of another)");
    if (binding.level >= target.levels || binding.layer >= target.size_at(binding.level.value_or(0)).z)
        location.fail("the target " + in_quotes(name) + " has no such level or layer");
}

}  // namespace tintype
