#include "world/ineffective_options.hpp"

#include "scene/shader_dependencies.hpp"

#include <algorithm>
#include <set>

namespace tintype {
namespace {

// The parts of a scene that cannot reach its image.
class IdleParts {
public:
    IdleParts(const SceneSnapshot& snapshot, const ShaderDependencies& shaders)
        : snapshot_(snapshot), scene_(*snapshot.scene), shaders_(shaders), has_objects_(!snapshot.instances.empty()),
          has_vertices_(has_objects_ ||
                        any_pass([](const UserPass& pass) { return pass.draws == DrawKind::vertices; })) {}

    bool background() const {
        const auto may_show_it = [](const UserPass& pass) { return pass.viewport || !pass.state.blend.empty(); };
        if (has_vertices_ || any_pass(may_show_it) || shaders_.read({"scene", "render"})) return false;
        if (scene_.effects.empty()) return !scene_.pipeline.passes.empty() && !shaders_.mention({"discard"});
        if (std::holds_alternative<Shadertoy>(scene_.effects[0].type))
            return !is_transparent() || scene_.effects.size() == 1;
        // An effect keeps its alpha on a transparent background, and its one unassigned sampler reads the picture.
        const auto* effect = std::get_if<GlslEffect>(&scene_.effects[0].type);
        return effect != nullptr && !is_transparent() &&
               (!shaders_.mention({"sampler2D"}) || (!scene_.background.type && !effect->inputs.textures.empty()));
    }

    bool environment() const { return scene_.background.as<EnvironmentBackground>() == nullptr || background(); }

    bool camera() const {
        const bool has_fixed_function =
            has_vertices_ &&
            shaders_.mention({"gl_ModelView", "gl_Projection", "gl_NormalMatrix", "gl_Light", "ftransform"});
        const bool has_other_effects = has_objects_ && (scene_.ground || !has_only_user_effects());
        return environment() && !has_fixed_function && !has_default_vertex_shader() && !has_other_effects &&
               !shaders_.read({"view", "projection", "model_view", "inverse_", "normal", "depth", "camera_position",
                               "near", "far", "cube_view", "light_eye"});
    }

    // Samples differ only in where the camera and the lights stand.
    bool samples() const { return camera() && (!has_objects_ || lights()); }

    bool lights() const {
        return !shaders_.read({"light_", "ambient_light", "shadow_", "model_shadow"}) &&
               !shaders_.mention({"gl_Light", "gl_FrontLight", "gl_BackLight"}) &&
               !any_pass([](const UserPass& pass) { return !pass.camera_light.name.empty(); });
    }

    bool fog() const { return !shaders_.mention({"gl_Fog"}); }

private:
    bool any_pass(const auto& holds) const { return std::ranges::any_of(scene_.pipeline.passes, holds); }

    // It applies the camera's matrices to all but a pass that fills the screen.
    bool has_default_vertex_shader() const {
        return any_pass([](const UserPass& pass) {
                   return pass.draws != DrawKind::screen && !pass.has(glsl::Stage::vertex);
               }) ||
               std::ranges::any_of(snapshot_.instances, [](const MeshInstance& instance) {
                   return !instance.material->as<GlslMaterial>()->has(glsl::Stage::vertex);
               });
    }

    bool is_transparent() const { return scene_.background.as<TransparentBackground>() != nullptr; }

    bool has_only_user_effects() const { return std::ranges::all_of(scene_.effects, &Effect::shader_inputs); }

    const SceneSnapshot& snapshot_;
    const Scene& scene_;
    const ShaderDependencies& shaders_;
    bool has_objects_;
    bool has_vertices_;
};

// The options that set this value, or a part of it.
void find_options(const Json& value, std::set<std::string>& options) {
    if (const auto& source = value.origin().source; source && !source->has_lines && source->name.starts_with("--"))
        options.insert(source->name);
    if (const Json::Array* items = value.array())
        for (const Json& item : *items) find_options(item, options);
    if (const Json::Object* members = value.object())
        for (const Json::Member& member : *members) find_options(member.value, options);
}

bool needs_objects(const Effect& effect) {
    return std::holds_alternative<AmbientOcclusion>(effect.type) || std::holds_alternative<Outline>(effect.type) ||
           std::holds_alternative<MotionBlur>(effect.type);
}

}  // namespace

Diagnostics ineffective_options(const SceneSnapshot& snapshot, const Json& document, Inputs& files) {
    const Scene& scene = *snapshot.scene;
    const auto is_users = [](const MeshInstance& instance) { return instance.material->as<GlslMaterial>() != nullptr; };
    if (!std::ranges::all_of(snapshot.instances, is_users)) return {};
    const std::vector<UserCode> code = user_code_of(scene);
    if (code.empty()) return {};
    const ShaderDependencies shaders(scene, code, files);
    const IdleParts idle(snapshot, shaders);

    Diagnostics warnings;
    const auto warn = [&](const Json* value, const std::string& pointer, const char* reason) {
        std::set<std::string> options;
        if (value != nullptr) find_options(*value, options);
        for (const std::string& option : options)
            warnings.push_back(warning_at(
                scene.location.file(), (option == "--set" ? "--set " + pointer : option) + " is of no use: " + reason,
                "leave it out"));
    };
    const auto warn_if = [&](bool is_idle, const char* key, const char* reason) {
        if (is_idle) warn(document.find(key), child_pointer("", key), reason);
    };
    constexpr const char* unlit = "it lights only built-in materials, and your shaders draw this image";
    warn_if(true, "trace", unlit);
    warn_if(true, "lighting", unlit);
    warn_if(idle.environment(), "environment", unlit);
    warn_if(idle.lights(), "lights", "no shader reads the lights");
    warn_if(idle.fog(), "fog", "no shader reads the fog");
    warn_if(idle.camera() && !scene.camera.stereo && !scene.camera.is_panorama(), "camera",
            "no shader reads the camera");
    warn_if(idle.background(), "background", "the shader covers the whole image");
    constexpr const char* same_samples = "no shader reads the camera, so all samples are the same";
    warn_if(idle.samples(), "seed", same_samples);
    if (const Json* image = document.find("image"); image != nullptr && idle.samples() && scene.image.samples > 1)
        warn(image->find("samples"), "/image/samples", same_samples);
    for (std::size_t i = 0; i < scene.effects.size() && snapshot.instances.empty(); ++i)
        if (needs_objects(scene.effects[i]))
            warn(&document.find("effects")->array()->at(i), child_pointer("/effects", i),
                 "this effect works on objects, and there are none");
    return warnings;
}

}  // namespace tintype
