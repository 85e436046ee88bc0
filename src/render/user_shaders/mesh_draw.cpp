#include "render/user_shaders/mesh_draw.hpp"

namespace tintype {
namespace {

gl::FixedFunction fixed_function_state(const BuiltInUniforms& built_ins, const Material& material,
                                       ColorSpace color_space) {
    static const GlslMaterial plain;
    const GlslMaterial& own = material.as<GlslMaterial>() != nullptr ? *material.as<GlslMaterial>() : plain;
    const auto color = [&](const WrittenColor& value) { return color_in(color_space, value); };
    gl::FixedFunction state{.model_view = built_ins.view * built_ins.model,
                            .projection = built_ins.projection,
                            .ambient =
                                own.ambient ? glm::dvec4(color(*own.ambient), built_ins.color.a) : built_ins.color,
                            .diffuse = built_ins.color,
                            .specular = color(own.specular),
                            .emission = color(own.emissive),
                            .shininess = float(own.shininess)};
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

UserMeshDraw::UserMeshDraw(const MeshInstance& instance, const ProgramSettings& settings, const UserProgram& program,
                           const UserInputs& inputs, const ShaderResources& resources)
    : instance_(instance), shared_inputs_(inputs), color_space_(settings.inputs.color_space),
      has_back_colors_(program.mentions("gl_BackColor")), color_(material_color(*instance.material, color_space_)),
      geometry_(mesh_geometry(instance, settings, program, color_, resources)) {
    if (!instance.object->uniforms.empty()) object_inputs_.emplace(inputs.for_object(*instance.object));
}

void UserMeshDraw::for_each_call(const gl::Draw& draw, BuiltInUniforms built_ins, const Submit& submit) const {
    built_ins.instance = &instance_;
    const auto call = [&](const glm::dmat4& model, glm::dvec4 tint) {
        built_ins.model = model;
        built_ins.color = color_ * tint;
        for (const std::string& name : geometry_.copy_colors) geometry_.geometry.attributes[name] = {.constant = tint};
        const UserInputs& inputs = object_inputs_ ? *object_inputs_ : shared_inputs_;
        const gl::Bindings fed = inputs.feed(draw.program, built_ins, draw.bindings);
        gl::FixedFunction classic = fixed_function_state(built_ins, *instance_.material, color_space_);
        classic.two_sided_colors = has_back_colors_;
        gl::Draw complete = draw;
        complete.geometry = &geometry_.geometry;
        complete.bindings.insert(complete.bindings.begin(), &fed);
        complete.clockwise = draw.clockwise != instance_.mirrored;
        complete.fixed_function = &classic;
        submit(complete, inputs, built_ins);
    };
    if (geometry_.is_instanced) return call(glm::dmat4(1), glm::dvec4(1));
    if (!instance_.copies) return call(instance_.transform, glm::dvec4(1));
    for (const InstanceData& copy : *instance_.copies)
        call(instance_.transform * glm::dmat4(copy.transform), copy.color);
}

UserInputs material_inputs(const Material& material, const UserProgram& program, const ShaderResources& resources) {
    const auto& own = *material.as<GlslMaterial>();
    UserInputs inputs(own.inputs, program.interface(), own.inputs.color_space, resources);
    inputs.check_keys(own.attributes);
    inputs.default_texture = &material.texture;
    if (material.texture && inputs.lone_unassigned_sampler(program.as_written()) == nullptr)
        material.texture->location.fail("the shader has no single unassigned sampler2D for this texture",
                                        R"(name its sampler in "textures")");
    return inputs;
}

}  // namespace tintype
