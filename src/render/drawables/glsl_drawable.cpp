#include "render/drawables/glsl_drawable.hpp"

#include "render/user_shaders/mesh_draw.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <utility>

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

// From a clip space with z from 0, as shadow maps have, to one with z from -1.
glm::dmat4 with_opengl_depth(const glm::dmat4& projection) {
    return glm::scale(glm::translate(glm::dmat4(1), {0, 0, -1}), {1, 1, 2}) * projection;
}

bool reads_shadow_map(const ShaderInputs& inputs) {
    return std::ranges::any_of(inputs.textures, [](const auto& entry) {
        const auto* reference = std::get_if<TextureReference>(&entry.second->type);
        return reference != nullptr && reference->name == "@shadow_map";
    });
}

}  // namespace

struct GlslDrawableFactory::Compiled {
    UserProgram program;
    UserInputs inputs;
    const UserShadowMap* shadow_map = nullptr;  // That of the pass that is being drawn.

    Compiled(const Material& material, const GlslMaterial& own, const ShaderResources& resources)
        : program(own, resources, {}), inputs(material_inputs(material, program, resources)) {
        // A pass without shaders draws the material, and may receive all its outputs.
        if (std::ranges::all_of(resources.scene.pipeline.passes, &UserPass::has_shaders))
            program.warn_about_dropped_outputs();
        inputs.image_names = {"@shadow_map"};
        inputs.find_image = [this](const std::string& name, const SourceLocation& location) -> const StoredTexture* {
            static const StoredTexture none;
            if (name != "@shadow_map") return nullptr;
            if (shadow_map != nullptr && !shadow_map->map)
                throw bad_input(location.error("@shadow_map needs a directional or spot light"));
            return shadow_map != nullptr ? &shadow_map->map : &none;
        };
    }
};

namespace {

class GlslDrawable : public Drawable {
public:
    GlslDrawable(const SceneSnapshot& snapshot, const MeshInstance& drawn, int instance_number,
                 std::shared_ptr<GlslDrawableFactory::Compiled> compiled, const ShaderResources& resources)
        : Drawable(drawn, instance_number), device_(resources.gpu.device()), snapshot_(snapshot),
          glsl_(*instance.material->as<GlslMaterial>()), compiled_(std::move(compiled)),
          mesh_(instance, glsl_, compiled_->program, compiled_->inputs, resources) {
        is_user_program = is_unbounded = true;
        is_convex = false;
        bounds = bounds.padded(bounds.diagonal() / 2);
        blended = glsl_.blend != UserBlend::none;
        casts_shadows = casts_shadows && glsl_.blend != UserBlend::additive;
        reads_user_shadow_map = reads_shadow_map(glsl_.inputs) && !resources.outputs.textures.contains("@shadow_map");
        const int made_corners = compiled_->program.as_written().output_vertices;
        const bool has_triangles = made_corners != 0 ? made_corners == 3 : gl::vertices_in(mesh_.primitive()) == 3;
        for_rays = {.triangles = has_triangles && glsl_.blend != UserBlend::additive
                                     ? RayTraits::Triangles::from_shaders
                                     : RayTraits::Triangles::none,
                    .has_user_surface = true,
                    .may_discard = compiled_->program.mentions("discard"),
                    .has_y_down = compiled_->program.is_vulkan(),
                    .alpha_mode = blended ? AlphaMode::blend : AlphaMode::opaque};
    }

    void draw(RenderContext& gpu, const Pass& pass) const override {
        const bool is_color = pass.output == Output::color;
        const std::optional<Wireframe>& wires = instance.object->wireframe;
        const glm::vec3 albedo = pass.output == Output::albedo ? instance.material->color : glm::vec3(0);
        if (!is_color) return draw_copies(pass, glm::vec4(albedo, pass.output == Output::data ? number : 0), {});
        if (!wires || wires->fill) {
            if (blends_display_values(pass)) recode(gpu, pass.target, true);
            draw_copies(pass, {}, {});
            if (blends_display_values(pass)) recode(gpu, pass.target, false);
        }
        if (wires) draw_copies(pass, glm::vec4(wires->color, 1), float(wires->width));
    }

private:
    bool blends_display_values(const Pass& pass) const {
        return blended && !pass.is_for_rays && glsl_.inputs.color_space == ColorSpace::display &&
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

    void draw_copies(const Pass& pass, std::optional<glm::vec4> constant, std::optional<float> wireframe_width) const {
        const Encoding encoding = blends_display_values(pass) ? Encoding::none : snapshot_.scene->image.encoding;
        FragmentEpilogue epilogue = constant ? constant_epilogue(glsl_) : color_epilogue(glsl_, encoding);
        const bool is_vulkan = compiled_->program.is_vulkan();
        const View& view = pass.view;
        epilogue.moves_frag_coord = view.corner != glm::ivec2(0) || is_vulkan;
        epilogue.negates_dfdy = is_vulkan;
        gl::Bindings wrapper = frag_coord_bindings(view.corner, view.whole_size.value_or(view.size).y, is_vulkan);
        wrapper.set("tintype_constant", constant.value_or(glm::vec4(0)))
            .set("tintype_least_alpha", pass.output == Output::shadow ? 0.5 : 0);
        compiled_->shadow_map = pass.user_shadow_map;
        gl::Depth depth = pass.depth;
        if (wireframe_width) depth.offset = {-std::max(*wireframe_width, 1.0F), -16};
        BuiltInUniforms built_ins = BuiltInUniforms::of(snapshot_, pass, instance);
        if (is_vulkan && std::exchange(depth.zero_to_one, true))
            built_ins.projection = with_opengl_depth(built_ins.projection);

        float copy = 0;
        mesh_.for_each_call(
            {.program = pass.capture != nullptr ? compiled_->program.capturing_positions()
                                                : compiled_->program.finished(epilogue),
             .target = pass.target,
             .bindings = {&wrapper},
             .depth = depth,
             .cull = pass.cull.value_or(instance.material->double_sided ? gl::Cull::none : gl::Cull::back),
             .clockwise = view.is_mirrored(),
             .blend = pass.blend == gl::Blend::over_dual_source ? gl::Blend::over : pass.blend,
             .wireframe_width = wireframe_width,
             .clip_distances = is_vulkan ? compiled_->program.clip_distances() : 0,
             .flips_y = is_vulkan,
             .rasterizes = pass.capture == nullptr,
             .capture = pass.capture},
            built_ins, [&](const gl::Draw& draw, const UserInputs& inputs, const BuiltInUniforms& fed) {
                if (pass.capture != nullptr) return device_.draw(draw);
                if (pass.output == Output::copy) wrapper.set("tintype_constant", glm::vec4(copy++, 0, 0, 0));
                inputs.draw(draw, fed, call_in_frame(pass, instance),
                            [&]() -> const ProbedProgram& { return compiled_->program.probed(epilogue); });
            });
    }

    gl::Device& device_;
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
