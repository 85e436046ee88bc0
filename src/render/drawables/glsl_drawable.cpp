#include "render/drawables/glsl_drawable.hpp"

#include "render/pipeline/user_geometry.hpp"
#include "render/pipeline/user_inputs.hpp"

namespace tintype {
namespace {

UserProgram compile_material(const GlslMaterial& glsl, const ShaderResources& resources) {
    check_attribute_settings(glsl, resources.compute);
    std::map<gl::Stage, UserSource> stages;
    int stage = 0;
    for (const FileRef* file :
         {&glsl.vertex, &glsl.tess_control, &glsl.tess_evaluation, &glsl.geometry, &glsl.fragment}) {
        if (!file->empty()) stages[gl::Stage(stage)] = load_source(*file, glsl.inputs, resources.files);
        ++stage;
    }
    return {std::move(stages), glsl.inputs, resources.gpu.device(), glsl.attributes};
}

// Converts display values to linear light, so that encoding the image gives them back. A NaN or an infinity is kept, to
// be reported later. The small offset makes halves round up, as a GPU's framebuffer does.
constexpr const char* decode_function = R"(float tintype_decode(float tintype_x) {
    float tintype_c = clamp(tintype_x + 2e-5, 0.0, 1.0);
#ifdef TINTYPE_SRGB
    tintype_c = tintype_c <= 0.04045 ? tintype_c / 12.92 : pow((tintype_c + 0.055) / 1.055, 2.4);
#endif
    return abs(tintype_x) < 3e38 ? tintype_c : tintype_x;
}
)";

FragmentEpilogue color_epilogue(const GlslMaterial& glsl, Encoding encoding) {
    FragmentEpilogue epilogue{.statements = "tintype_color.a = clamp(tintype_color.a, 0.0, 1.0);\n"};
    std::string& steps = epilogue.statements;
    if (glsl.blend == UserBlend::none) steps = "tintype_color.a = 1.0;\n";
    if (glsl.blend == UserBlend::premultiplied)
        steps += "if (tintype_color.a > 0.0) tintype_color.rgb /= tintype_color.a;\n";
    if (glsl.inputs.color_space == ColorSpace::display) {
        epilogue.declarations =
            std::string(encoding == Encoding::srgb ? "#define TINTYPE_SRGB\n" : "") + decode_function;
        steps += "tintype_color.rgb = vec3(tintype_decode(tintype_color.r), tintype_decode(tintype_color.g), "
                 "tintype_decode(tintype_color.b));\n";
    }
    steps += glsl.blend == UserBlend::premultiplied
                 ? "if (tintype_color.a > 0.0) tintype_color.rgb *= tintype_color.a;\n"
                 : "tintype_color.rgb *= tintype_color.a;\n";
    if (glsl.blend == UserBlend::additive) steps += "tintype_color.a = 0.0;\n";
    return epilogue;
}

// Passes other than colour write one value from a uniform. The normal AOV is reconstructed from depth afterwards.
FragmentEpilogue constant_epilogue(const GlslMaterial& glsl) {
    return {"uniform vec4 tintype_constant;\nuniform float tintype_least_alpha;\n",
            std::string(glsl.blend != UserBlend::none ? "if (tintype_color.a <= tintype_least_alpha) discard;\n" : "") +
                "tintype_color = tintype_constant;\n"};
}

gl::FixedFunction fixed_function_state(const BuiltInUniforms& built_ins, const Material& material) {
    const auto& glsl = *material.as<GlslMaterial>();
    const auto color = [&](const WrittenColor& value) { return color_in(glsl.inputs.color_space, value); };
    gl::FixedFunction state{.model_view = built_ins.view * built_ins.model,
                            .projection = built_ins.projection,
                            .ambient =
                                glsl.ambient ? glm::dvec4(color(*glsl.ambient), built_ins.color.a) : built_ins.color,
                            .diffuse = built_ins.color,
                            .specular = color(glsl.specular),
                            .emission = color(glsl.emissive),
                            .shininess = float(glsl.shininess)};
    std::size_t count = 0;
    for (const Light& light : built_ins.snapshot.lights) {
        const glm::vec3 shine = color(light.color) * float(light.intensity);
        if (light.is_ambient()) state.lights[0].ambient += shine;
        if (light.is_ambient() || count == state.lights.size()) continue;
        gl::FixedFunction::Light& classic = state.lights.at(count++);
        classic.position = built_ins.view * light.emitter().homogeneous_position();
        classic.color = shine;
        if (const Emitter emitter = light.emitter(); emitter.cone_angle) {
            classic.spot_direction = glm::dmat3(built_ins.view) * *emitter.direction;
            classic.spot_cutoff = float(*emitter.cone_angle);
        }
    }
    const Scene& scene = *built_ins.snapshot.scene;
    if (!scene.fog) return state;
    const glm::vec3 behind = scene.background.color;
    const bool encodes = scene.image.encoding == Encoding::srgb;
    state.fog_color = color(scene.fog->color.value_or(WrittenColor{
        behind,
        encodes ? glm::vec3(linear_to_srgb(behind.r), linear_to_srgb(behind.g), linear_to_srgb(behind.b)) : behind}));
    std::visit(
        [&](const auto& type) {
            if constexpr (requires { type.density; })
                state.fog_density = float(type.density);
            else
                state.fog_range = {type.start, type.end};
        },
        scene.fog->type);
    return state;
}

}  // namespace

struct GlslDrawableFactory::Compiled {
    UserProgram program;
    UserInputs inputs;
    gl::Bindings own;  // Its storage buffers, and the material's `texture`.

    Compiled(const Material& material, const GlslMaterial& glsl, const ShaderResources& resources)
        : program(compile_material(glsl, resources)),
          inputs(glsl.inputs, program.text(), glsl.inputs.color_space, resources) {
        for (const Setting& attribute : glsl.attributes) inputs.check_key(attribute.key, attribute.location);
        for (const Setting& buffer : glsl.buffers) {
            inputs.check_key(buffer.key, buffer.location);
            own.set_value(buffer.key, compute_buffer(buffer, resources.compute).buffer);
        }
        if (!material.texture) return;
        const gl::Variable* sampler = inputs.lone_unassigned_sampler(program.as_written());
        if (sampler == nullptr)
            throw bad_input(material.texture->location.error(
                "the shader has no single unassigned sampler2D for this texture", R"(name its sampler in "textures")"));
        own.set_value(sampler->name, std::vector{inputs.texture_for(*material.texture, *sampler)});
    }
};

namespace {

class GlslDrawable : public Drawable {
public:
    GlslDrawable(const SceneSnapshot& snapshot, const MeshInstance& drawn, int instance_number,
                 std::shared_ptr<GlslDrawableFactory::Compiled> compiled, const ShaderResources& resources)
        : Drawable(drawn, instance_number), snapshot_(snapshot), glsl_(*instance.material->as<GlslMaterial>()),
          compiled_(std::move(compiled)),
          color_(color_in(glsl_.inputs.color_space, {instance.material->color, instance.material->written_color}),
                 instance.material->opacity),
          geometry_(user_geometry(instance, compiled_->program, color_, resources)) {
        is_user_program = is_unbounded = true;
        is_convex = false;
        bounds = bounds.padded(bounds.diagonal() / 2);
        blended = glsl_.blend != UserBlend::none;
        casts_shadows = casts_shadows && glsl_.blend != UserBlend::additive;
        reads_user_shadow_map = compiled_->inputs.refers_to("@shadow_map");
    }

    void draw(RenderContext& gpu, const Pass& pass) const override {
        const bool is_color = pass.output == Output::color;
        const std::optional<Wireframe>& wires = instance.object->wireframe;
        if (!is_color) return draw_copies(gpu, pass, glm::vec4(0, 0, 0, pass.output == Output::data ? number : 0), {});
        if (!wires || wires->fill) {
            if (blends_display_values()) recode(gpu, pass.target, true);
            draw_copies(gpu, pass, {}, {});
            if (blends_display_values()) recode(gpu, pass.target, false);
        }
        if (wires) draw_copies(gpu, pass, glm::vec4(wires->color, 1), float(wires->width));
    }

private:
    bool blends_display_values() const {
        return blended && glsl_.inputs.color_space == ColorSpace::display &&
               snapshot_.scene->image.encoding == Encoding::srgb;
    }

    void recode(RenderContext& gpu, const gl::Target& target, bool to_display) const {
        gl::Texture copy = gpu.scratch(target.colors[0].spec());
        copy.copy_from(target.colors[0]);
        const Background& background = snapshot_.scene->background;
        ShaderOptions options;
        options.define_if(to_display, "TO_DISPLAY")
            .set("u_image", copy, nearest_clamp)
            .set("u_background", background.type ? glm::vec4(0) : glm::vec4(glm::vec3(background.color), 1));
        gpu.draw_fullscreen("outputs/recode.frag", {&options}, {.colors = {target.colors[0]}});
    }

    void draw_copies(RenderContext& gpu, const Pass& pass, std::optional<glm::vec4> constant,
                     std::optional<float> wireframe_width) const {
        const Encoding encoding = blends_display_values() ? Encoding::none : snapshot_.scene->image.encoding;
        FragmentEpilogue epilogue = constant ? constant_epilogue(glsl_) : color_epilogue(glsl_, encoding);
        epilogue.is_tiled = pass.view.corner != glm::ivec2(0);
        const gl::Program& program = compiled_->program.finished(epilogue);
        gl::Bindings wrapper;
        wrapper.set("tintype_constant", constant.value_or(glm::vec4(0)))
            .set("tintype_least_alpha", pass.output == Output::shadow || pass.output == Output::blocker ? 0.5 : 0)
            .set("tintype_corner", glm::vec4(pass.view.corner, 0, 0));
        compiled_->inputs.find_reference = [&](const std::string& name,
                                               const SourceLocation& location) -> std::optional<gl::Texture> {
            if (name != "@shadow_map") return std::nullopt;
            if (pass.user_shadow_map != nullptr && !pass.user_shadow_map->map)
                throw bad_input(location.error("@shadow_map needs a directional or spot light"));
            return pass.user_shadow_map != nullptr ? pass.user_shadow_map->map : gl::Texture();
        };
        gl::Depth depth = pass.depth;
        if (wireframe_width) depth.offset = {-std::max(*wireframe_width, 1.0F), -16};

        const auto draw_at = [&](const glm::dmat4& model, bool mirrored, glm::dvec4 tint) {
            BuiltInUniforms built_ins = BuiltInUniforms::of(snapshot_, pass, model);
            built_ins.color = color_ * tint;
            const gl::Bindings fed = compiled_->inputs.feed(program, built_ins, {&wrapper, &compiled_->own});
            gl::FixedFunction classic = fixed_function_state(built_ins, *instance.material);
            classic.two_sided_colors = gl::has_word(compiled_->program.text(), "gl_BackColor");
            gpu.device().draw(
                {.program = program,
                 .target = pass.target,
                 .geometry = &geometry_,
                 .bindings = {&fed, &wrapper, &compiled_->own},
                 .depth = depth,
                 .cull = pass.cull.value_or(instance.material->double_sided ? gl::Cull::none : gl::Cull::back),
                 .clockwise = mirrored != pass.view.is_mirrored(),
                 .blend = pass.blend == gl::Blend::over_dual_source ? gl::Blend::over : pass.blend,
                 .wireframe_width = wireframe_width,
                 .fixed_function = &classic});
        };
        if (!instance.copies || geometry_.instances > 1)
            return draw_at(instance.transform, instance.mirrored, glm::dvec4(1));
        for (const InstanceData& copy : *instance.copies)
            draw_at(instance.transform * glm::dmat4(copy.transform), instance.mirrored, copy.color);
    }

    const SceneSnapshot& snapshot_;
    const GlslMaterial& glsl_;
    std::shared_ptr<GlslDrawableFactory::Compiled> compiled_;
    glm::dvec4 color_;
    gl::Geometry geometry_;
};

}  // namespace

std::unique_ptr<Drawable> GlslDrawableFactory::drawable(const SceneSnapshot& snapshot, const MeshInstance& instance,
                                                        int number, const ShaderResources& resources) {
    std::shared_ptr<Compiled>& compiled = compiled_[instance.material.get()];
    if (!compiled)
        compiled = std::make_shared<Compiled>(*instance.material, *instance.material->as<GlslMaterial>(), resources);
    return std::make_unique<GlslDrawable>(snapshot, instance, number, compiled, resources);
}

}  // namespace tintype
