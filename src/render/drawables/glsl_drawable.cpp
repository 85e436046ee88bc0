#include "render/drawables/glsl_drawable.hpp"

#include "base/srgb.hpp"
#include "render/user_shaders/mesh_draw.hpp"
#include "render/user_shaders/user_draw.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Converts display values to linear light, so that encoding the image gives them back. A NaN or an infinity is kept, to
// be reported later. The small offset makes halves round up, as a GPU's framebuffer does.
std::string decode_function(Encoding encoding) {
    return std::string("float tintype_decode(float tintype_x) {\n"
                       "float tintype_c = clamp(tintype_x + 2e-5, 0.0, 1.0);\n") +
           (encoding == Encoding::srgb
                ? "tintype_c = tintype_c <= 0.04045 ? tintype_c / 12.92 : pow((tintype_c + 0.055) / 1.055, 2.4);\n"
                : "") +
           "return abs(tintype_x) < 3e38 ? tintype_c : tintype_x;\n}\n";
}

FragmentEpilogue color_epilogue(const GlslMaterial& own, Encoding encoding) {
    FragmentEpilogue epilogue{.statements = "tintype_color.a = clamp(tintype_color.a, 0.0, 1.0);\n"};
    std::string& steps = epilogue.statements;
    if (own.blend == UserBlend::none) steps = "tintype_color.a = 1.0;\n";
    if (own.blend == UserBlend::premultiplied)
        steps += "if (tintype_color.a > 0.0) tintype_color.rgb /= tintype_color.a;\n";
    if (own.inputs.color_space == ColorSpace::display) {
        epilogue.declarations = decode_function(encoding);
        steps += "tintype_color.rgb = vec3(tintype_decode(tintype_color.r), tintype_decode(tintype_color.g), "
                 "tintype_decode(tintype_color.b));\n";
    }
    steps += own.blend == UserBlend::premultiplied
                 ? "if (tintype_color.a > 0.0) tintype_color.rgb *= tintype_color.a;\n"
                 : "tintype_color.rgb *= tintype_color.a;\n";
    if (own.blend == UserBlend::additive) steps += "tintype_color.a = 0.0;\n";
    return epilogue;
}

// Passes other than colour write one value from a uniform. The normal AOV is reconstructed from depth afterwards.
FragmentEpilogue constant_epilogue(const GlslMaterial& own) {
    return {"uniform vec4 tintype_constant;\nuniform float tintype_least_alpha;\n",
            std::string(own.blend != UserBlend::none ? "if (tintype_color.a <= tintype_least_alpha) discard;\n" : "") +
                "tintype_color = tintype_constant;\n"};
}

// For values that are not premultiplied yet.
gl::Blend blend_as_written(UserBlend blend) {
    using enum gl::BlendFactor;
    constexpr std::array<gl::Blend, 4> modes{{gl::Blend::none,
                                              {{src_alpha, one_minus_src_alpha}, gl::Blend::over.alpha},
                                              gl::Blend::over,
                                              {{src_alpha, one}, {zero, one}}}};
    return modes.at(std::size_t(blend));
}

// The target without the colours that the program does not write, which would become undefined.
gl::Target written_part(gl::Target target, const UserProgram& program) {
    for (int i = 0; i < std::ssize(target.colors); ++i)
        if (std::ranges::none_of(program.outputs(), [&](const ColorOutput& output) {
                return output.location == i || output.location < 0;
            }))
            target.colors[i] = {};
    return target;
}

constexpr const char* shadow_map_name = "@shadow_map";

}  // namespace

struct GlslDrawableFactory::Compiled {
    UserProgram program;
    UserInputs inputs;
    std::map<std::string, StoredTexture> images{{shadow_map_name, {}}};  // For the pass that is being drawn.
    std::optional<SourceLocation> shadow_map_reference;

    Compiled(const Material& material, const GlslMaterial& own, const ShaderResources& resources)
        : program(own, resources, {}), inputs(material_inputs(material, program, resources)) {
        const auto takes_outputs = [](const UserPass& pass) { return !pass.has_shaders() && pass.outputs; };
        if (std::ranges::none_of(resources.scene.pipeline.passes, takes_outputs)) program.warn_about_dropped_outputs();
        inputs.images = &images;
        for (const Texture* texture : inputs.active_textures(program.as_written()))
            if (const auto* reference = std::get_if<TextureReference>(&texture->type);
                reference != nullptr && reference->name == shadow_map_name &&
                !resources.outputs.textures.contains(shadow_map_name))
                shadow_map_reference = texture->location;
    }
};

namespace {

class GlslDrawable : public Drawable {
public:
    GlslDrawable(const SceneSnapshot& snapshot, const MeshInstance& drawn, int instance_number,
                 std::shared_ptr<GlslDrawableFactory::Compiled> compiled, const ShaderResources& resources)
        : Drawable(drawn, instance_number), snapshot_(snapshot), glsl_(*instance.material->as<GlslMaterial>()),
          compiled_(std::move(compiled)), mesh_(instance, glsl_, compiled_->program, compiled_->inputs, resources) {
        is_unbounded = true;
        user_program = &compiled_->program;
        is_convex = false;
        bounds = bounds.padded(bounds.diagonal() / 2);
        blended = glsl_.blend != UserBlend::none;
        casts_shadows = casts_shadows && glsl_.blend != UserBlend::additive;
        user_shadow_map = compiled_->shadow_map_reference;
        const int made_corners = compiled_->program.as_written().output_vertices;
        const bool has_triangles = made_corners != 0 ? made_corners == 3 : gl::vertices_in(mesh_.primitive()) == 3;
        for_rays = {.triangles = has_triangles && glsl_.blend != UserBlend::additive
                                     ? RayTraits::Triangles::from_shaders
                                     : RayTraits::Triangles::none,
                    .has_user_surface = true,
                    .may_discard = compiled_->program.mentions("discard"),
                    .alpha_mode = blended ? AlphaMode::blend : AlphaMode::opaque};
    }

    void draw(RenderContext& gpu, const Pass& pass) const override {
        float copy = 0;
        const Submit submit = [&](UserDraw& user, const gl::Draw& draw, const UserInputs& inputs,
                                  const BuiltInUniforms& built_ins) {
            if (pass.capture != nullptr) return gpu.device().draw(draw);
            if (pass.output == Output::copy) user.bindings.set("tintype_constant", glm::vec4(copy++, 0, 0, 0));
            user.submit(draw, inputs, built_ins, pass.is_main_view());
        };
        const std::optional<Wireframe>& wires = instance.object->wireframe;
        const glm::vec3 albedo = pass.output == Output::albedo ? instance.material->color : glm::vec3(0);
        if (pass.output != Output::color)
            return for_each_call(pass, glm::vec4(albedo, pass.output == Output::data ? number : 0), {}, submit);
        if (!wires || wires->fill || !takes_wires(pass)) {
            if (blends_display_values(pass)) recode(gpu, pass.target, true);
            for_each_call(pass, {}, {}, submit);
            if (blends_display_values(pass)) recode(gpu, pass.target, false);
        }
        if (wires && takes_wires(pass)) for_each_call(pass, wire_color(pass), float(wires->width), submit);
    }

    void check(RenderContext&, const Pass& pass) const override {
        for_each_call(pass, {}, {}, [](const auto&...) {});
    }

private:
    using Submit = std::function<void(UserDraw&, const gl::Draw&, const UserInputs&, const BuiltInUniforms&)>;

    bool writes_encoded_values() const {
        return glsl_.inputs.color_space == ColorSpace::display && snapshot_.scene->image.encoding == Encoding::srgb;
    }

    bool blends_display_values(const Pass& pass) const {
        return blended && !pass.is_for_rays && pass.user_pass == nullptr && writes_encoded_values();
    }

    static bool takes_wires(const Pass& pass) {
        const std::vector<gl::Texture>& colors = pass.target.colors;
        return !colors.empty() && colors[0] && !gl::traits_of(colors[0].spec().format).is_integer();
    }

    glm::vec4 wire_color(const Pass& pass) const {
        const glm::vec3 color = instance.object->wireframe->color;
        if (pass.user_pass == nullptr || !writes_encoded_values()) return {color, 1};
        return {linear_to_srgb(color.r), linear_to_srgb(color.g), linear_to_srgb(color.b), 1};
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

    // The state comes from the user's pass, if there is one, and otherwise from the built-in one.
    gl::Draw state_for(const Pass& pass, const gl::Program& program, const gl::Target& target) const {
        static const UserPass no_state;
        const UserPass& settings = pass.user_pass != nullptr ? *pass.user_pass : no_state;
        gl::Draw draw = draw_with_state(program, target, settings, pass.depth);
        draw.cull = pass.cull.value_or(instance.material->double_sided ? gl::Cull::none : gl::Cull::back);
        draw.clip_distances = settings.state.clip_distances.value_or(compiled_->program.clip_distances());
        if (pass.user_pass == nullptr) {
            draw.clockwise = pass.view.is_mirrored();
            draw.blend = pass.blend == gl::Blend::over_dual_source ? gl::Blend::over : pass.blend;
        } else if (settings.state.blend.empty()) {
            draw.blend = blend_as_written(glsl_.blend);
        }
        draw.rasterizes = pass.capture == nullptr;
        draw.capture = pass.capture;
        return draw;
    }

    void for_each_call(const Pass& pass, std::optional<glm::vec4> constant, std::optional<float> wireframe_width,
                       const Submit& submit) const {
        UserProgram& program = compiled_->program;
        const Encoding encoding = blends_display_values(pass) ? Encoding::none : snapshot_.scene->image.encoding;
        UserDraw user(program,
                      constant                    ? constant_epilogue(glsl_)
                      : pass.user_pass != nullptr ? FragmentEpilogue()
                                                  : color_epilogue(glsl_, encoding),
                      pass.target, pass.view);
        user.bindings.set("tintype_constant", constant.value_or(glm::vec4(0)))
            .set("tintype_least_alpha", pass.output == Output::shadow ? 0.5 : 0);
        compiled_->images[shadow_map_name] =
            pass.user_shadow_map != nullptr ? pass.user_shadow_map->map : StoredTexture();

        const gl::Target target = pass.user_pass != nullptr ? written_part(pass.target, program) : pass.target;
        gl::Draw draw =
            state_for(pass, pass.capture != nullptr ? program.capturing_positions() : user.program(), target);
        if (wireframe_width) {
            draw.wireframe_width = wireframe_width;
            draw.depth.offset = {-std::max(*wireframe_width, 1.0F), -16};
        }
        BuiltInUniforms built_ins = BuiltInUniforms::of(snapshot_, pass, instance);
        user.orient(draw, built_ins);
        mesh_.for_each_call(draw, built_ins, [&](const auto&... call) { submit(user, call...); });
    }

    const SceneSnapshot& snapshot_;
    const GlslMaterial& glsl_;
    std::shared_ptr<GlslDrawableFactory::Compiled> compiled_;
    UserMeshDraw mesh_;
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
