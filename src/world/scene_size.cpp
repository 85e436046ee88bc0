#include "world/scene_size.hpp"

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "world/mesh/shapes.hpp"
#include "world/snapshot_builder.hpp"

#include <fmt/format.h>

#include <set>

namespace tintype {
namespace {

// Counts are doubles, because products of counts can overflow any integer.
double copy_count(const Object& object) {
    if (!object.instance_pattern) return object.instances ? double(object.instances->size()) : 1;
    return std::visit(
        Overloaded{[](const InstanceGrid& grid) { return double(grid.count.x) * grid.count.y * grid.count.z; },
                   [](const InstanceScatter& scatter) { return double(scatter.count); }},
        object.instance_pattern->type);
}

class SceneCounter {
public:
    SceneCounter(World& world, double time) : world_(world), time_(time) {}

    void add(const Object& object, double parent_copies) {
        const double copies = parent_copies * copy_count(object);
        if (copies == 0) return;
        check(object, copies, limits::instances, "more instances");
        if (object.mesh) {
            const auto vertices = double(count_indices(*object.mesh));
            if (shapes_.insert(object.mesh->digest).second) stored_vertices_ += vertices;
            add_meshes(object, {.meshes = 1, .copies = 1, .vertices = vertices}, copies);
        }
        if (!object.model.empty()) add_meshes(object, size_of_model(object), copies);
        add_geometry_effects(object, object.model.empty() ? copies : copies * size_of_model(object).most_copies);

        check(object, meshes_, limits::scene_mesh_instances, "the scene places more meshes");
        check(object, instances_, limits::scene_instances, "the scene has more instances");
        check(object, strands_and_particles_, limits::strands_and_particles,
              "the scene has more hairs, blades and particles");
        check(object, particle_steps_, limits::particle_steps, "the particles need more simulation steps");
        check(object, drawn_vertices_, limits::scene_vertices, "the scene draws more vertices");
        check(object, stored_vertices_, limits::stored_vertices, "the scene's different meshes have more vertices");
        for (const Object& child : object.children) add(child, copies);
    }

private:
    // The size of one copy of an object's mesh or model.
    struct Size {
        double meshes = 0;
        double copies = 0;          // Counting the model's own GPU instances.
        double most_copies = 1;     // The most copies that any one mesh has.
        double vertices = 0;        // Counting every copy.
        double posed_vertices = 0;  // Those of skinned and morphed meshes, which each object stores again.
    };

    static void check(const Object& object, double count, std::int64_t limit, const char* what) {
        if (count > double(limit)) object.location.fail(fmt::format("{} than the limit of {}", what, limit));
    }

    const Size& size_of_model(const Object& object) {
        const Model& model = world_.model(object);
        const std::size_t scene = chosen_scene(object, model);
        const auto [entry, is_new] = models_.try_emplace({&model, scene});
        Size& size = entry->second;
        if (!is_new) return size;
        for (const std::size_t index : model.depth_first_order(model.scenes[scene].roots)) {
            const Node& node = model.nodes[index];
            const double copies = std::max(double(node.instances.size()), 1.0);
            for (const Primitive& primitive : node.primitives) {
                const Mesh& mesh = *primitive.mesh;
                const auto vertices = double(mesh.index_count());
                size.meshes += 1;
                size.copies += copies;
                size.most_copies = std::max(size.most_copies, copies);
                size.vertices += vertices * copies;
                if (!mesh.influences.empty() || !mesh.targets.empty())
                    size.posed_vertices += vertices;
                else if (model_meshes_.insert(&mesh).second)
                    stored_vertices_ += vertices;
            }
        }
        return size;
    }

    void add_meshes(const Object& object, const Size& size, double copies) {
        check(object, copies * size.most_copies, limits::instances, "more instances");
        const auto* glsl = object.material.value ? object.material.value->as<GlslMaterial>() : nullptr;
        meshes_ += size.meshes;
        instances_ += copies * size.copies;
        drawn_vertices_ += copies * (glsl != nullptr ? glsl->instance_count.value_or(1) : 1) *
                           (glsl != nullptr && glsl->vertex_count ? size.copies * *glsl->vertex_count : size.vertices);
        stored_vertices_ += size.posed_vertices;
    }

    void add_geometry_effects(const Object& object, double copies) {
        // What shaders/geometry/strands.geom and billboard.geom emit for each.
        constexpr double vertices_of_strand = 9, vertices_of_sprite = 4;
        for (const GeometryEffect& effect : object.geometry) {
            if (const Strands* strands = effect.strands()) {
                strands_and_particles_ += strands->count;
                drawn_vertices_ += vertices_of_strand * strands->count * copies;
            } else if (const auto* particles = std::get_if<Particles>(&effect.type)) {
                strands_and_particles_ += particles->count;
                particle_steps_ +=
                    particles->count * std::clamp(time_, 0.0, particles->lifetime) * Particles::steps_per_second;
                drawn_vertices_ += vertices_of_sprite * particles->count * copies;
            }
        }
    }

    World& world_;
    double time_;
    std::set<std::string> shapes_;
    std::set<const Mesh*> model_meshes_;
    std::map<std::pair<const Model*, std::size_t>, Size> models_;  // By model and scene.
    double meshes_ = 0;
    double instances_ = 0;
    double strands_and_particles_ = 0;
    double particle_steps_ = 0;
    double drawn_vertices_ = 0;
    double stored_vertices_ = 0;
};

}  // namespace

void check_scene_size(const Scene& scene, World& world) {
    SceneCounter counter(world, scene.time);
    for (const Object& object : scene.objects) counter.add(object, 1);
}

}  // namespace tintype
