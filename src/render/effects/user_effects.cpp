#include "render/effects/user_effects.hpp"

#include "base/text.hpp"
#include "render/effects/color_effects.hpp"
#include "scene/hosts/shadertoy.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Gives an effect's passes the picture so far, and the data images.
class EffectHost : public PipelineHost {
public:
    EffectHost(const Picture& picture, EffectContext& context)
        : PipelineHost(context.resources, picture.pixels.size()), picture_(picture), context_(context) {}

    const View* effect_view() const override { return &context_.view; }
    std::string label_of(const UserPass& pass) const override {
        return pass.outputs ? context_.effect_label + '.' + pass.name : context_.effect_label;
    }
    PipelineFrame frame_at(double time, const PipelineFrame& last) override {
        return {last.snapshot, last.camera, time};
    }
    std::variant<glm::vec4, gl::Texture> background(ColorSpace, const PipelineFrame&) override { return glm::vec4(0); }

    gl::Target draw_materials(const SceneSnapshot&, const ViewSettings&, const FrameOptions&,
                              const PassOutputs&) override {
        throw std::logic_error("internal error: an effect draws no objects");
    }

    std::vector<std::string> image_names() const override {
        std::vector<std::string> names{"@scene", "@render", "@depth", "@normal"};
        for (const auto& [name, picture] : context_.named_pictures) names.push_back("@pass:" + name);
        return names;
    }

    std::optional<gl::Texture> find_image(const std::string& name, const SourceLocation& location,
                                          ColorSpace color_space, const PipelineFrame&, const PassOutputs&) override {
        if (images_.contains(name)) return images_.at(name);
        if (std::ranges::count(image_names(), name) == 0) {
            if (!name.starts_with("@pass:")) return std::nullopt;
            throw bad_input(location.error("no earlier effect is named " + in_quotes(name.substr(6)),
                                           suggest(name, image_names())));
        }
        if (context_.is_tile())
            throw bad_input(location.error("a shader of your own cannot read " + name +
                                           " in an image so large that it is drawn in tiles"));
        if (name == "@depth" || name == "@normal") return images_[name] = context_.data_texture(name == "@depth");
        reads_the_picture = true;
        const Picture& source = name == "@scene"    ? picture_
                                : name == "@render" ? *context_.first_picture
                                                    : context_.named_pictures.at(name.substr(6));
        return images_[name] = upload_image(context_.gpu, shader_values(source, color_space), true);
    }

    bool reads_the_picture = false;

private:
    const Picture& picture_;
    EffectContext& context_;
    std::map<std::string, gl::Texture> images_;
};

ImageF run_effect(Pipeline pipeline, EffectHost& host, EffectContext& context) {
    const std::string key = context.sequence_key() + pipeline.passes.back().location().pointer;
    PipelineRunner runner(std::move(pipeline), host, context.checkpoints, key);
    const SceneSnapshot& snapshot = context.snapshot;
    const PipelineResult result =
        runner.run({{std::shared_ptr<void>(), &snapshot}, context.view.viewpoint, snapshot.time}, snapshot.time);
    return context.download(result.image.get(), false);
}

bool is_opaque(const ImageF& image) {
    return std::ranges::all_of(image.pixels(), [](glm::vec4 pixel) { return pixel.a >= 1; });
}

}  // namespace

void apply_effect(const GlslEffect& effect, Picture& picture, EffectContext& context) {
    Pipeline pipeline;
    UserPass& pass = pipeline.passes.emplace_back();
    pass.stage(glsl::Stage::fragment) = effect.fragment;
    pass.inputs = effect.inputs;
    pass.inputs.default_texture = Texture{.type = TextureReference{"@scene"}, .location = effect.inputs.location};
    pass.clear.clears_color = true;
    EffectHost host(picture, context);
    ImageF written = run_effect(std::move(pipeline), host, context);

    // An opaque image stays opaque. If the background is still to come, a shader that always writes alpha 1 did not
    // mean to hide it, so the old alpha is kept.
    const bool shows_alpha = context.snapshot.scene->background.as<TransparentBackground>() != nullptr ||
                             (host.reads_the_picture && !is_opaque(picture.pixels));
    if (shows_alpha && context.awaits_background && is_opaque(written))
        for (std::size_t i = 0; i < written.count(); ++i) written.data()[i].a = picture.pixels.data()[i].a;
    take_shader_values(picture, std::move(written), effect.inputs.color_space, shows_alpha);
}

void apply_effect(const Shadertoy& effect, Picture& picture, EffectContext& context) {
    Pipeline pipeline = shadertoy_pipeline(effect, context.resources.files);
    if (context.is_tile() && !pipeline.targets.empty())
        throw bad_input(pipeline.targets.begin()->second.location.error(
            "buffers cannot go with an image so large that it is drawn in tiles"));
    EffectHost host(picture, context);
    ImageF written = run_effect(std::move(pipeline), host, context);
    for (glm::vec4& pixel : written.pixels()) pixel.a = 1;
    take_shader_values(picture, std::move(written), effect.inputs.color_space, false);
}

}  // namespace tintype
