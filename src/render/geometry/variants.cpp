#include "render/geometry/variants.hpp"

#include "render/geometry/particles.hpp"
#include "world/mesh/scatter.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// The object's `cull`, `morph` and `explode`, as calls for shaders/geometry/reshape.glsl and cull.glsl. Returns whether
// there are any.
bool add_reshaping(ShaderOptions& options, const Object& object, glm::dvec3 origin) {
    std::vector<glm::dvec4> settings;
    const auto next = [&](glm::dvec4 value) {
        settings.push_back(value);
        return fmt::format("u_reshape[{}]", settings.size() - 1);
    };
    for (const GeometryEffect& effect : object.geometry) {
        if (const auto* explode = std::get_if<Explode>(&effect.type))
            options.generate("reshape_steps", "explode(" + next(glm::dvec4(explode->distance)) + ".x);");
        if (const auto* morph = std::get_if<Morph>(&effect.type))
            options.generate("reshape_steps", "morph(" + next({morph->amount, morph->radius, 0, 0}) + ".xy);");
        if (const auto* cull = std::get_if<Cull>(&effect.type)) {
            const std::string plane = next({cull->normal, glm::dot(cull->normal, origin - cull->point)});
            const std::string range = next({cull->min_distance, cull->max_distance.value_or(1e30), 0, 0});
            options.generate("reshape_steps", fmt::format("cull({}, {});", plane, range))
                .generate("cull_steps", fmt::format("culled = culled || is_culled_by({}, {}, point);", plane, range));
        }
    }
    if (settings.empty()) return false;
    options.generate("reshape_uniforms", fmt::format("uniform vec4 u_reshape[{}];", settings.size()))
        .set("u_reshape", settings);
    return true;
}

GeometryPtr surface_geometry(const MeshInstance& instance, bool seamless, bool as_patches, MeshCache& meshes) {
    const Mesh& mesh = *instance.mesh;
    GeometryPtr geometry =
        seamless ? meshes.get(mesh.key + " seamless", [&] { return upload_seamless(mesh); }) : meshes.get(mesh);
    if (as_patches && mesh.topology == Topology::triangles) {
        auto patches = std::make_shared<gl::Geometry>(*geometry);
        patches->primitive = gl::Primitive::patches;
        geometry = patches;
    }
    return with_instances(geometry, instance);
}

GeometryVariant strands_on(const MeshInstance& instance, const Strands& strands, bool upright, MeshCache& meshes) {
    const int count = std::max(int(strands.count * instance.area_share), 1);
    const GeometryPtr roots = meshes.get(fmt::format("{} roots {}", instance.mesh->key, count),
                                         [&] { return upload_mesh(sample_surface_points(*instance.mesh, count)); });
    GeometryVariant variant{
        GeometryVariant::Kind::generated, with_instances(roots, instance), "geometry/strands.geom", {}, gl::Cull::none};
    variant.color = strands.color;
    variant.options.define_if(strands.color.has_value(), "COLOR_OVERRIDE")
        .set("u_override_color", strands.color.value_or(glm::vec3(1)))
        .set("u_strand", glm::dvec4(strands.length, strands.width, strands.droop, strands.wind))
        .set("u_upright", upright);
    return variant;
}

GeometryVariant overlay_on(GeometryVariant surface, glm::vec3 color) {
    surface.kind = GeometryVariant::Kind::overlay;
    surface.is_annotation = true;
    surface.options.set("u_override_color", color);
    return surface;
}

GeometryVariant wireframe_on(const GeometryVariant& surface, const Wireframe& wireframe, const Material& material) {
    GeometryVariant wires = overlay_on(surface, wireframe.color);
    wires.geometry_shader = "geometry/wireframe.geom";
    wires.cull = gl::Cull::none;
    wires.has_depth_bias = true;
    wires.is_annotation = wireframe.fill;
    wires.options.define("WIREFRAME")
        .define_if(!material.double_sided, "ONE_SIDED")
        .set("u_wire_width", wireframe.width);
    return wires;
}

}  // namespace

std::vector<GeometryVariant> geometry_variants(const MeshInstance& instance, MeshHandling handling,
                                               const ViewGlobals& globals, RenderContext& gpu, MeshCache& meshes) {
    const Object& object = *instance.object;
    const bool has_faces = instance.mesh->topology == Topology::triangles;
    const auto* toon = instance.material->as<Toon>();
    const bool has_outline = has_faces && toon != nullptr && toon->outline_width > 0;
    GeometryVariant surface{
        .geometry = surface_geometry(instance, handling.displaced || has_outline, handling.tessellated, meshes)};
    if (has_faces && add_reshaping(surface.options, object, globals.origin))
        surface.geometry_shader = "geometry/reshape.geom";

    std::vector<GeometryVariant> added;
    bool shows_surface = !has_faces || !object.wireframe || object.wireframe->fill;
    for (const GeometryEffect& effect : object.geometry) {
        if (const Strands* strands = effect.strands()) {
            added.push_back(strands_on(instance, *strands, std::holds_alternative<Grass>(effect.type), meshes));
        } else if (const auto* particles = std::get_if<Particles>(&effect.type)) {
            added.push_back(particles_from(instance, *particles, globals, gpu));
            shows_surface = false;
        } else if (const auto* lines = std::get_if<NormalLines>(&effect.type)) {
            GeometryVariant& shown = added.emplace_back(overlay_on(surface, lines->color));
            shown.geometry_shader = "geometry/normals.geom";
            shown.options.set("u_normal_length", lines->length);
        }
    }
    for (GeometryVariant& variant : added)
        if (variant.kind == GeometryVariant::Kind::generated) add_reshaping(variant.options, object, globals.origin);
    if (has_faces && object.wireframe) added.push_back(wireframe_on(surface, *object.wireframe, *instance.material));
    if (shows_surface) added.insert(added.begin(), surface);
    if (shows_surface && has_outline) {
        // The inverted hull is drawn first, so that the surface wins where both have the same depth.
        GeometryVariant& hull = *added.insert(added.begin(), overlay_on(surface, toon->outline_color));
        hull.cull = gl::Cull::front;
        hull.options.define("OUTLINE_HULL").set("u_outline_width", toon->outline_width);
    }
    return added;
}

}  // namespace tintype
