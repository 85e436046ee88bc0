#include "render/geometry/particles.hpp"

#include "base/vectors.hpp"
#include "world/mesh/scatter.hpp"

namespace tintype {

GeometryVariant particles_from(const MeshInstance& instance, const Particles& particles, const ViewGlobals& globals,
                               RenderContext& gpu) {
    constexpr double steps_per_second = Particles::steps_per_second;
    constexpr int floats_each = 12;
    const int count = std::max(int(particles.count * instance.area_share), 1);
    Mesh sources = sample_surface_points(*instance.mesh, count);
    const glm::dmat3 turn(instance.transform);
    const auto starts =
        vector_of(sources.positions, [&](glm::dvec3 position) { return glm::vec4(turn * position, 1); });

    const gl::Buffer state = gl::Buffer::of(std::vector<float>(std::size_t(count) * floats_each));
    const int life = int(std::lround(particles.lifetime * steps_per_second));
    const int end = int(std::clamp(globals.time * steps_per_second + 1 + 1e-6, 0.0, 1e9));
    ShaderOptions options;
    options.set("u_count", count)
        .set("u_life_steps", life)
        .set("u_step_seconds", 1 / steps_per_second)
        .set("u_velocity", particles.velocity)
        .set("u_gravity", particles.gravity)
        .set("u_spread", particles.spread)
        .set("u_drag", particles.drag);
    options.bindings.set_value("Particles", state).set_value("Sources", gl::Buffer::of(starts));
    const gl::Program& program = gpu.program({{gl::Stage::compute, "geometry/particles.comp"}}, {&options});
    // Each particle is reborn once in each lifetime, so only the last lifetime is simulated. Short dispatches stay
    // within drivers' loop limits.
    constexpr int steps_at_once = 256;
    for (int step = std::max(end - life, 0); step < end; step += steps_at_once) {
        options.set("u_steps", glm::ivec2(step, std::min(step + steps_at_once, end)));
        gpu.device().dispatch(program, {&options.bindings}, {(count + 63) / 64, 1, 1});
    }

    auto geometry = std::make_shared<gl::Geometry>(upload_mesh(sources));
    geometry->attributes["a_position"] = {.buffer = state, .components = 3, .stride = 4 * floats_each};
    geometry->attributes["a_color"] = {.buffer = state, .stride = 4 * floats_each, .offset = 32};
    GeometryVariant variant{.kind = GeometryVariant::Kind::generated,
                            .geometry = geometry,
                            .geometry_shader = "geometry/billboard.geom",
                            .cull = gl::Cull::none,
                            .fades = true,
                            .is_round_sprite = !instance.material->texture};
    glm::dmat4 to_render(1);
    to_render[3] = instance.transform[3] - glm::dvec4(globals.origin, 0);
    variant.options.define_if(variant.is_round_sprite, "ROUND_SPRITE")
        .set("u_sprite_size", particles.size)
        .set("u_mesh_to_render", to_render);
    return variant;
}

}  // namespace tintype
