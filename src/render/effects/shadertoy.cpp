#include "base/hash.hpp"
#include "base/text.hpp"
#include "render/effects/glsl_effect.hpp"
#include "render/pipeline/user_textures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

const Texture* channel_of(const ShadertoyPass& pass, std::size_t channel) {
    return channel < pass.channels.size() && pass.channels[channel] ? &*pass.channels[channel] : nullptr;
}

// Declares Shadertoy's uniforms, except those that the shader declares itself.
std::string shadertoy_prelude(const ShadertoyPass& pass, const std::string& text) {
    std::vector<std::pair<std::string, std::string>> uniforms{{"vec3", "iResolution"},
                                                              {"float", "iTime"},
                                                              {"float", "iGlobalTime"},
                                                              {"float", "iTimeDelta"},
                                                              {"float", "iFrameRate"},
                                                              {"int", "iFrame"},
                                                              {"vec4", "iMouse"},
                                                              {"vec4", "iDate"},
                                                              {"float", "iSampleRate"},
                                                              {"float[4]", "iChannelTime"},
                                                              {"vec3[4]", "iChannelResolution"}};
    for (std::size_t i = 0; i < 4; ++i) {
        const Texture* texture = channel_of(pass, i);
        const bool is_cube = texture != nullptr && std::holds_alternative<CubeTexture>(texture->type);
        const bool is_volume = texture != nullptr && std::holds_alternative<VolumeTexture>(texture->type);
        uniforms.emplace_back(is_cube     ? "samplerCube"
                              : is_volume ? "sampler3D"
                                          : "sampler2D",
                              fmt::format("iChannel{}", i));
    }
    const std::vector<gl::Declaration> own = gl::find_declarations(text);
    std::string prelude = "#define HW_PERFORMANCE 1\n";
    for (const auto& [type, name] : uniforms)
        if (std::ranges::count(own, name, &gl::Declaration::name) == 0)
            prelude += fmt::format("uniform {} {};\n", type, name);
    return prelude;
}

UserSource shadertoy_source(const Shadertoy& toy, const ShadertoyPass& pass, Inputs& files) {
    UserSource written;
    if (toy.common) written.append(shadertoy_text(*toy.common, files), toy.inputs, files);
    const FileData own = shadertoy_text(pass, files);
    written.append(own, toy.inputs, files);
    if (!gl::has_word(written.body.text(), "mainImage"))
        throw bad_file(own.name, "a Shadertoy pass must define void mainImage(out vec4 fragColor, in vec2 fragCoord)");
    UserSource source{.version = written.version >= "130" ? written.version : ""};
    source.body.append(shadertoy_prelude(pass, written.body.text()));
    source.body.append(written.body);
    source.body.append("out vec4 tintype_result;\nvoid main() {\n vec4 tintype_c = vec4(0.0);\n mainImage(tintype_c, "
                       "gl_FragCoord.xy);\n tintype_result = tintype_c;\n}");
    return source;
}

class ShadertoyRun {
public:
    ShadertoyRun(const Shadertoy& toy, const Picture& picture, EffectContext& context)
        : context_(context), size_(picture.pixels.size()) {
        std::map<std::size_t, UserSource> sources;
        std::string all_text;
        for (std::size_t i = 0; i < passes_.size(); ++i) {
            const std::optional<ShadertoyPass>& pass = i < 4 ? toy.buffers.passes.at(i) : toy.image;
            if (!pass) continue;
            if (i < 4 && context.is_tile())
                throw bad_input(
                    pass->location.error("buffers cannot go with an image so large that it is drawn in tiles"));
            passes_.at(i) = &*pass;
            all_text += (sources[i] = shadertoy_source(toy, *pass, context.resources.files)).body.text();
        }
        for (auto& [i, source] : sources) {
            shaders_.at(i) = std::make_unique<ScreenShader>(std::move(source), toy.inputs, picture, context,
                                                            std::vector<std::string>{"300 es"}, all_text);
            shaders_.at(i)->inputs.find_reference =
                [this, shader = shaders_.at(i).get()](const std::string& name, const SourceLocation& location) {
                    const std::size_t buffer = name.size() == 2 ? name[1] - 'a' : 4;
                    return buffer < 4 && passes_.at(buffer) != nullptr ? std::optional(state_.textures.at(buffer))
                                                                       : shader->find_image(name, location);
                };
        }
    }

    gl::Texture draw(const std::string& key) {
        RenderContext& gpu = context_.gpu;
        const Scene& scene = *context_.snapshot.scene;
        const int last = gpu.device().is_dry_run ? 0 : scene.frame_at(context_.snapshot.time);
        if (std::ranges::any_of(passes_.begin(), passes_.end() - 1, std::identity()))
            step_buffers(reads_the_scene() ? "" : key, last, scene.fps);
        gl::Texture image = gpu.scratch({.size = size_});
        run_pass(4, image, context_.snapshot.time);
        return image;
    }

private:
    // Whether a buffer reads the camera or the lights, which history_key() does not cover.
    bool reads_the_scene() const {
        const auto is_built_in = [](const gl::Variable& uniform) { return uniform.name.starts_with("u_"); };
        return std::any_of(shaders_.begin(), shaders_.end() - 1, [&](const auto& shader) {
            return shader && std::ranges::any_of(shader->program.as_written().uniforms, is_built_in);
        });
    }

    void step_buffers(const std::string& key, int last, double fps) {
        RenderContext& gpu = context_.gpu;
        const gl::TextureSpec spec{.size = size_, .levels = gl::full_mip_count(size_)};
        const ShadertoyBufferState* kept = context_.shadertoy_cache.find(key);
        if (kept != nullptr && kept->frame > last) kept = nullptr;
        for (std::size_t i = 0; i < 4; ++i) {
            if (passes_.at(i) == nullptr) continue;
            gl::Texture& texture = state_.textures.at(i) = gl::Texture(spec);
            kept != nullptr ? texture.copy_from(kept->textures.at(i)) : texture.clear();
        }
        // A pass sees the current frame of the buffers before it, and the previous frame of itself and those after it.
        gl::Texture spare(spec);
        for (state_.frame = kept != nullptr ? kept->frame : -1; state_.frame < last;) {
            ++state_.frame;
            for (std::size_t i = 0; i < 4; ++i) {
                if (passes_.at(i) == nullptr) continue;
                run_pass(i, spare, state_.frame / fps);
                std::swap(spare, state_.textures.at(i));
            }
            gpu.check_loops();
            gpu.keep_alive();
        }
        if (!key.empty() && !gpu.device().is_dry_run) context_.shadertoy_cache.insert(key, state_, 4 * spare.bytes());
    }

    void run_pass(std::size_t index, const gl::Texture& target, double time) {
        ScreenShader& shader = *shaders_.at(index);
        const ShadertoyPass& pass = *passes_.at(index);
        const std::vector<gl::Variable>& uniforms = shader.program.as_written().uniforms;
        gl::Bindings channels;
        std::vector<glm::dvec3> sizes(4, {0, 0, 1});
        for (std::size_t i = 0; i < 4; ++i) {
            const std::string name = fmt::format("iChannel{}", i);
            const auto active = std::ranges::find(uniforms, name, &gl::Variable::name);
            const Texture* texture = channel_of(pass, i);
            if (shader.inputs.assigns_texture(name) ||
                (active == uniforms.end() &&
                 (texture == nullptr || !std::holds_alternative<ImageTexture>(texture->type))))
                continue;
            if (i >= pass.channels.size())
                throw bad_input(pass.location.error(
                    "nothing feeds " + name,
                    is_on_command_line(pass.location)
                        ? "add --set " + shell_word(pass.location.pointer + R"(/channels=["FILE.png"])") +
                              fmt::format(", with a texture in place {}", i)
                        : fmt::format(
                              R"(write the pass as {{"file": ..., "channels": [...]}}, with a texture in place {})",
                              i)));
            const gl::Variable sampler =
                active != uniforms.end() ? *active : gl::Variable{.kind = gl::Variable::Kind::sampler};
            const gl::BoundTexture bound = texture != nullptr ? shader.inputs.texture_for(*texture, sampler)
                                                              : blank_texture(sampler, context_.gpu);
            channels.set_value(name, std::vector{bound});
            sizes[i] = {bound.texture.size(), 1};
        }
        shader.run(target, time, channels, sizes);
    }

    EffectContext& context_;
    glm::ivec2 size_;
    std::array<const ShadertoyPass*, 5> passes_{};  // A to D, then the image.
    std::array<std::unique_ptr<ScreenShader>, 5> shaders_;
    ShadertoyBufferState state_;
};

// The cache key of the buffers. It is equal for jobs whose buffers evolve alike, such as the frames of one sequence,
// and empty if that cannot be known.
std::string history_key(const Shadertoy& toy, EffectContext& context) {
    const Scene& scene = *context.snapshot.scene;
    const bool stands_alone = scene.effects.size() == 1 && scene.objects.empty() && scene.compute.empty() &&
                              toy.inputs.uniforms.empty() && !scene.camera.stereo;
    const auto is_reference_to_picture = [](const OptionalTexture& texture) {
        const auto* reference = texture ? std::get_if<TextureReference>(&texture->type) : nullptr;
        return reference != nullptr && reference->name.size() > 2;
    };
    for (const std::optional<ShadertoyPass>& pass : toy.buffers.passes)
        if (pass && std::ranges::any_of(pass->channels, is_reference_to_picture)) return {};
    if (!stands_alone || !toy.inputs.textures.empty()) return {};
    std::string key = fmt::format("{} {} {} {} {}", scene.effects[0].digest, scene.image.width, scene.image.height,
                                  scene.fps, int(scene.image.encoding));
    for (const auto& [path, hash] : context.resources.files.hashes()) key += path.string() + hash;
    return content_hash(key);
}

}  // namespace

void apply_effect(const Shadertoy& effect, Picture& picture, EffectContext& context) {
    const gl::Texture image = ShadertoyRun(effect, picture, context).draw(history_key(effect, context));
    take_shader_result(image, effect.inputs.color_space, false, picture, context);
}

}  // namespace tintype
