#include "render/effects/glsl_effect.hpp"

#include "base/text.hpp"
#include "render/effects/color_effects.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Straight alpha, and display values unless the shader asks for linear ones.
gl::Texture texture_for_shader(const Picture& picture, ColorSpace color_space, EffectContext& context) {
    Picture converted = picture.clone();
    to_shader_colors(converted, color_space);
    return context.upload(converted.pixels, true);
}

const gl::Geometry& covering_geometry(MeshCache& meshes, GeometryPtr& holder) {
    holder = meshes.get("covering triangle", [] {
        gl::Geometry geometry =
            upload_mesh({.positions = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}}, .uvs = {{{{0, 0}, {2, 0}, {0, 2}}}}});
        for (const auto& [name, attribute] : std::map(geometry.attributes))
            geometry.attributes["tintype_" + name] = attribute;
        geometry.attributes["gl_Color"] = geometry.attributes["a_color"];
        return geometry;
    });
    return *holder;
}

}  // namespace

ScreenShader::ScreenShader(UserSource source, const ShaderInputs& settings, const Picture& picture,
                           EffectContext& context, std::vector<std::string> versions,
                           const std::string& source_for_keys)
    : program({{gl::Stage::fragment, std::move(source)}}, settings, context.gpu.device(), {}, std::move(versions)),
      inputs(settings, source_for_keys.empty() ? program.text() : source_for_keys, settings.color_space,
             context.resources),
      settings_(settings), picture_(picture), context_(context) {
    inputs.find_reference = [this](const std::string& reference, const SourceLocation& location) {
        return find_image(reference, location);
    };
}

std::optional<gl::Texture> ScreenShader::find_image(const std::string& reference, const SourceLocation& location) {
    if (images_.contains(reference)) return images_.at(reference);
    const bool is_pass = reference.starts_with("@pass:");
    if (reference != "@scene" && reference != "@depth" && reference != "@normal" && !is_pass) return std::nullopt;
    if (context_.is_tile())
        throw bad_input(location.error("a shader of your own cannot read " + reference +
                                       " in an image so large that it is drawn in tiles"));
    if (reference == "@depth" || reference == "@normal")
        return images_[reference] = context_.data_texture(reference == "@depth");

    reads_the_picture = true;
    if (is_pass && !context_.passes.contains(reference.substr(6))) {
        std::vector<std::string> names;
        names.reserve(context_.passes.size());
        for (const auto& [name, pass] : context_.passes) names.push_back(name);
        throw bad_input(location.error("no earlier effect is named " + in_quotes(reference.substr(6)),
                                       suggest(reference.substr(6), names)));
    }
    return images_[reference] = texture_for_shader(is_pass ? context_.passes.at(reference.substr(6)) : picture_,
                                                   settings_.color_space, context_);
}

void ScreenShader::run(const gl::Texture& target, double time, const gl::Bindings& own,
                       std::vector<glm::dvec3> channel_sizes) {
    const View& view = context_.view;
    const gl::Program& finished = program.finished({.is_tiled = view.corner != glm::ivec2(0)});
    // The default vertex shader's matrices put its triangle over the tile, with the whole image's uv.
    const glm::dvec2 scale = glm::dvec2(picture_.whole_size) / glm::dvec2(view.size),
                     offset =
                         (glm::dvec2(picture_.whole_size) - 2.0 * glm::dvec2(view.corner)) / glm::dvec2(view.size) -
                         1.0;
    gl::Bindings wrapper;
    wrapper.set("tintype_corner", glm::vec4(view.corner, 0, 0))
        .set("tintype_model", glm::dmat4(1))
        .set("tintype_model_view_projection",
             glm::dmat4({scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, 1, 0}, {offset, 0, 1}));
    BuiltInUniforms built_ins{context_.snapshot, glm::dmat4(1),       view.viewpoint.from_world(),
                              view.projection(), picture_.whole_size, time};
    if (!channel_sizes.empty()) built_ins.channel_sizes = std::move(channel_sizes);
    const gl::Bindings fed = inputs.feed(finished, built_ins, {&wrapper, &own});

    RenderContext& gpu = context_.gpu;
    GeometryPtr holder;
    const gl::Target whole{.colors = {target}};
    const gl::FixedFunction identity;
    if (gl::has_word(program.text(), "discard")) gpu.device().clear(whole, {.color = glm::vec4(0)});
    gpu.device().draw({.program = finished,
                       .target = whole,
                       .geometry = &covering_geometry(context_.resources.meshes, holder),
                       .bindings = {&fed, &wrapper, &own},
                       .depth = {.zero_to_one = false},
                       .fixed_function = &identity});
}

void take_shader_result(const gl::Texture& result, ColorSpace color_space, bool keeps_alpha, Picture& picture,
                        EffectContext& context) {
    context.gpu.check_loops();
    Picture written{context.download(result), picture.region, picture.whole_size, picture.encoding};
    // An opaque image stays opaque. If the background is still to come, a shader that always writes alpha 1 did not
    // mean to hide it, so the old alpha is kept.
    const auto is_opaque = [](const Picture& any) {
        return std::ranges::all_of(any.pixels.pixels(), [](glm::vec4 pixel) { return pixel.a >= 1; });
    };
    const bool own_alpha = keeps_alpha && !is_opaque(picture);
    const bool old_alpha = own_alpha && context.awaits_background && is_opaque(written);
    for (std::size_t i = 0; i < written.pixels.count() && (!own_alpha || old_alpha); ++i)
        written.pixels.data()[i].a = old_alpha ? picture.pixels.data()[i].a : 1;
    from_shader_colors(written, color_space);
    picture = std::move(written);
}

void apply_effect(const GlslEffect& effect, Picture& picture, EffectContext& context) {
    ScreenShader shader(load_source(effect.fragment, effect.inputs, context.resources.files), effect.inputs, picture,
                        context);
    gl::Bindings own;
    if (const gl::Variable* sampler = shader.inputs.lone_unassigned_sampler(shader.program.as_written()))
        own.set(sampler->name, shader.find_image("@scene", effect.inputs.location).value(), bilinear_clamp);
    const gl::Texture result = context.gpu.scratch({.size = picture.pixels.size()});
    shader.run(result, context.snapshot.time, own);
    take_shader_result(result, effect.inputs.color_space, shader.reads_the_picture, picture, context);
}

}  // namespace tintype
