#include "render/geometry/treatments.hpp"

#include "render/geometry/particles.hpp"
#include "world/scatter.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// The object's `cull`, `morph` and `explode`, as calls for shaders/geometry/reshape.glsl and cull.glsl. Returns whether
// there are any.
bool add_reshaping(Recipe& recipe, const Object& object, glm::dvec3 origin) {
    std::vector<glm::dvec4> settings;
    const auto next = [&](glm::dvec4 value) {
        settings.push_back(value);
        return fmt::format("u_reshape[{}]", settings.size() - 1);
    };
    for (const GeometryEffect& effect : object.geometry) {
        if (const auto* explode = std::get_if<Explode>(&effect.type))
            recipe.generate("reshape_steps", "explode(" + next(glm::dvec4(explode->distance)) + ".x);");
        if (const auto* morph = std::get_if<Morph>(&effect.type))
            recipe.generate("reshape_steps", "morph(" + next({morph->amount, morph->radius, 0, 0}) + ".xy);");
        if (const auto* cull = std::get_if<Cull>(&effect.type)) {
            const std::string plane = next({cull->normal, glm::dot(cull->normal, origin - cull->point)});
            const std::string range = next({cull->min_distance, cull->max_distance.value_or(1e30), 0, 0});
            recipe.generate("reshape_steps", fmt::format("cull({}, {});", plane, range))
                .generate("cull_steps", fmt::format("culled = culled || is_culled_by({}, {}, point);", plane, range));
        }
    }
    if (settings.empty()) return false;
    recipe.generate("reshape_uniforms", fmt::format("uniform vec4 u_reshape[{}];", settings.size()))
        .set("u_reshape", settings);
    return true;
}

GeometryPtr surface_geometry(const Part& part, bool seamless, bool as_patches, MeshStore& meshes) {
    const Mesh& mesh = *part.mesh;
    GeometryPtr geometry =
        seamless ? meshes.get(mesh.key + " seamless", [&] { return upload_seamless(mesh); }) : meshes.get(mesh);
    if (as_patches && mesh.topology == Topology::triangles) {
        auto patches = std::make_shared<gl::Geometry>(*geometry);
        patches->primitive = gl::Primitive::patches;
        geometry = patches;
    }
    return with_instances(geometry, part);
}

Treatment strands_on(const Part& part, const Strands& strands, bool upright, MeshStore& meshes) {
    const int count = std::max(int(strands.count * part.share), 1);
    const GeometryPtr roots = meshes.get(fmt::format("{} roots {}", part.mesh->key, count),
                                         [&] { return upload_mesh(scatter_over(*part.mesh, count)); });
    Treatment treatment{
        Treatment::Kind::offspring, with_instances(roots, part), "geometry/strands.geom", {}, gl::Cull::none};
    treatment.recipe.define_if(strands.color.has_value(), "OWN_COLOR")
        .set("u_own_color", strands.color.value_or(glm::vec3(1)))
        .set("u_strand", glm::dvec4(strands.length, strands.width, strands.droop, strands.wind))
        .set("u_upright", upright);
    return treatment;
}

Treatment overlay_on(Treatment surface, glm::vec3 color) {
    surface.kind = Treatment::Kind::overlay;
    surface.is_ornament = true;
    surface.recipe.set("u_own_color", color);
    return surface;
}

Treatment wireframe_on(const Treatment& surface, const Wireframe& wireframe, const Material& material) {
    Treatment wires = overlay_on(surface, wireframe.color);
    wires.geometry_shader = "geometry/wireframe.geom";
    wires.cull = gl::Cull::none;
    wires.pulled_forward = true;
    wires.is_ornament = wireframe.fill;
    wires.recipe.define("WIREFRAME")
        .define_if(!material.double_sided, "ONE_SIDED")
        .set("u_wire_width", wireframe.width);
    return wires;
}

}  // namespace

std::vector<Treatment> treatments_of(const Part& part, MeshHandling handling, const ViewContext& context,
                                     Workshop& workshop) {
    const Object& object = *part.object;
    const bool has_faces = part.mesh->topology == Topology::triangles;
    const auto* toon = part.material->as<Toon>();
    const bool has_ink = has_faces && toon != nullptr && toon->outline_width > 0;
    Treatment surface{.geometry = surface_geometry(part, handling.displaced || has_ink, handling.tessellated,
                                                   workshop.stores.meshes)};
    if (has_faces && add_reshaping(surface.recipe, object, context.origin))
        surface.geometry_shader = "geometry/reshape.geom";

    std::vector<Treatment> added;
    bool shows_surface = !has_faces || !object.wireframe || object.wireframe->fill;
    for (const GeometryEffect& effect : object.geometry) {
        if (const Strands* strands = effect.strands()) {
            added.push_back(
                strands_on(part, *strands, std::holds_alternative<Grass>(effect.type), workshop.stores.meshes));
        } else if (const auto* particles = std::get_if<Particles>(&effect.type)) {
            added.push_back(particles_from(part, *particles, context, workshop));
            shows_surface = false;
        } else if (const auto* lines = std::get_if<NormalLines>(&effect.type)) {
            Treatment& shown = added.emplace_back(overlay_on(surface, lines->color));
            shown.geometry_shader = "geometry/normals.geom";
            shown.recipe.set("u_normal_length", lines->length);
        }
    }
    for (Treatment& treatment : added)
        if (treatment.kind == Treatment::Kind::offspring) add_reshaping(treatment.recipe, object, context.origin);
    if (has_faces && object.wireframe) added.push_back(wireframe_on(surface, *object.wireframe, *part.material));
    if (shows_surface) added.insert(added.begin(), surface);
    if (shows_surface && has_ink) {
        // Before the surface, which then wins where the two lie at one depth.
        Treatment& ink = *added.insert(added.begin(), overlay_on(surface, toon->outline_color));
        ink.cull = gl::Cull::front;
        ink.recipe.define("INK").set("u_ink_width", toon->outline_width);
    }
    return added;
}

}  // namespace tintype
