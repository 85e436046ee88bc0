#include "render/effects/user_effects.hpp"

#include "base/text.hpp"
#include "render/effects/color_effects.hpp"
#include "render/pipeline/pass_run.hpp"
#include "render/pipeline/simulation.hpp"
#include "render/pipeline/step_inputs.hpp"
#include "scene/hosts/shadertoy.hpp"

#include <algorithm>

namespace tintype {
namespace {

Pipeline pipeline_of(const Effect& effect, Inputs& files) {
    if (const auto* toy = std::get_if<Shadertoy>(&effect.type)) return shadertoy_pipeline(*toy, files);
    const auto& own = std::get<GlslEffect>(effect.type);
    Pipeline pipeline;
    UserPass& pass = pipeline.passes.emplace_back();
    pass.stage(glsl::Stage::fragment) = own.fragment;
    pass.inputs = own.inputs;
    pass.inputs.default_texture = Texture{.type = TextureReference{"@scene"}, .location = own.inputs.location};
    pass.clear.clears_color = true;
    return pipeline;
}

// An effect's passes for one view, with the names of the images that they may read.
struct EffectSteps {
    EffectSteps(const Effect& effect, const DrawResources& resources, const RenderScene& render_scene, const View& view)
        : plan(pipeline_of(effect, resources.files), resources.with(render_scene.scene(), render_scene.outputs),
               view.size, label_of(effect, render_scene.scene().effects)),
          state{plan, resources, render_scene.outputs},
          frame(PipelineFrame::of(render_scene.snapshot, view.viewpoint)) {
        frame.effect_view = &view;
        std::vector<std::string> names{"@scene", "@render", "@depth", "@normal"};
        for (const Effect& earlier : std::span(render_scene.scene().effects.data(), &effect))
            if (!earlier.name.empty()) names.push_back("@pass:" + earlier.name);
        for (const std::string& name : names) state.images[name] = {};

        const bool is_tile = view.whole_size != view.size;
        if (is_tile && !plan.pipeline.targets.empty())
            plan.pipeline.targets.begin()->second.location.fail(
                "buffers cannot go with an image so large that it is drawn in tiles");
        for (const CompiledPass& step : plan.steps)
            for (const auto& [name, location] : step.sampled) {
                if (name.starts_with("@pass:") && !state.images.contains(name))
                    location.fail("no earlier effect is named " + in_quotes(name.substr(6)), suggest(name, names));
                if (is_tile && is_image(name))
                    location.fail("a shader of your own cannot read " + name +
                                  " in an image so large that it is drawn in tiles");
            }
    }

    bool is_image(const std::string& name) const {
        return state.images.contains(name) && !state.outside.textures.contains(name) &&
               !plan.pipeline.targets.contains(name.substr(1));
    }

    const PipelinePlan plan;
    PipelineState state;
    PipelineFrame frame;
};

bool is_opaque(const ImageF& image) {
    return std::ranges::all_of(image.pixels(), [](glm::vec4 pixel) { return pixel.a >= 1; });
}

}  // namespace

void apply_user_effect(const Effect& effect, Picture& picture, EffectContext& context) {
    EffectSteps steps(effect, context.resources, context.render_scene, context.view);
    auto& [plan, state, frame] = steps;
    const ColorSpace color_space = effect.shader_inputs()->color_space;
    bool reads_the_picture = false;
    for (auto& [name, image] : state.images) {
        const auto reads_it = [&, &name = name, has_probes = state.shaders().inspector != nullptr](
                                  const CompiledPass& step) { return step.reads_image(name, has_probes); };
        if (!steps.is_image(name) || std::ranges::none_of(plan.steps, reads_it)) continue;
        if (name == "@depth" || name == "@normal") {
            image = StoredTexture(context.data_texture(name == "@depth"));
            continue;
        }
        reads_the_picture = reads_the_picture || plan.reads(name);
        const Picture& source = name == "@scene"    ? picture
                                : name == "@render" ? *context.first_picture
                                                    : context.named_pictures.at(name.substr(6));
        image = StoredTexture(upload_image(context.gpu, shader_values(source, color_space), true));
    }
    run_through_frames(state, frame, {context.sequence_key() + effect.location.pointer, frame.time},
                       std::bind_front(run_pass, std::ref(state)));
    ImageF written = context.download(state.outputs.textures.at(image_target).get(), false);

    // An opaque image stays opaque. If the background is still to come, a shader that always writes alpha 1 did not
    // mean to hide it, so the old alpha is kept.
    const bool is_shadertoy = std::holds_alternative<Shadertoy>(effect.type);
    const bool shows_alpha =
        !is_shadertoy && (context.snapshot.scene->background.as<TransparentBackground>() != nullptr ||
                          (reads_the_picture && !is_opaque(picture.pixels)));
    if (is_shadertoy || (shows_alpha && context.awaits_background && is_opaque(written)))
        for (std::size_t i = 0; i < written.count(); ++i)
            written.data()[i].a = is_shadertoy ? 1 : picture.pixels.data()[i].a;
    take_shader_values(picture, std::move(written), color_space, shows_alpha);
}

void check_user_effects(const DrawResources& resources, const RenderScene& render_scene, const View& view) {
    for (const Effect& effect : render_scene.scene().effects) {
        if (effect.shader_inputs() == nullptr) continue;
        EffectSteps steps(effect, resources, render_scene, view);
        steps.state.reset();
        check_passes(steps.state, steps.frame);
    }
}

std::string label_of(const Effect& effect, const std::vector<Effect>& all) {
    if (!effect.name.empty()) return effect.name;
    const std::string type =
        std::visit([]<class Type>(const Type&) { return std::string(Type::type_name); }, effect.type);
    const bool is_alone =
        std::ranges::count(all, effect.type.index(), [](const Effect& other) { return other.type.index(); }) == 1;
    return is_alone ? type : type + '-' + std::to_string(&effect - all.data());
}

}  // namespace tintype
