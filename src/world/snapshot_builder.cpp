#include "world/snapshot_builder.hpp"

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/sampling.hpp"
#include "base/vectors.hpp"
#include "world/mesh/scatter.hpp"
#include "world/mesh/tangents.hpp"
#include "world/model/model_bounds.hpp"

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <utility>

namespace tintype {
namespace {

glm::dmat4 matrix_of(const Transform& transform) {
    const glm::dquat rotation(glm::radians(transform.rotation));  // About X, then Y, then Z.
    return NodePose{transform.position, rotation, transform.scale}.local();
}

bool mirrors(const glm::dmat4& matrix) {
    return glm::determinant(glm::dmat3(matrix)) < 0;
}

std::vector<InstanceSpec> copies_in(const InstanceGrid& grid) {
    std::vector<InstanceSpec> copies;
    for (glm::ivec3 at(0); at.z < grid.count.z; ++at.z)
        for (at.y = 0; at.y < grid.count.y; ++at.y)
            for (at.x = 0; at.x < grid.count.x; ++at.x)
                copies.push_back({{.position = (glm::dvec3(at) - glm::dvec3(grid.count - 1) / 2.0) * grid.spacing}});
    return copies;
}

std::vector<InstanceSpec> copies_in(const InstanceScatter& scatter) {
    RandomNumbers random(scatter.seed);
    std::vector<InstanceSpec> copies(scatter.count);
    for (InstanceSpec& copy : copies)
        copy.transform = {(glm::dvec3{random.next(), random.next(), random.next()} - 0.5) * scatter.size,
                          {0, 360 * random.next(), 0},
                          glm::dvec3(glm::mix(scatter.scales.x, scatter.scales.y, random.next()))};
    return copies;
}

Light transformed_light(const glm::dmat4& matrix, Light light, double scale) {
    const auto turn = [&](glm::dvec3& direction) {
        direction = normalize_or(glm::dmat3(matrix) * direction, {0, 0, -1});
    };
    const auto move = [&](glm::dvec3& position, std::optional<double>& range) {
        position = transform_point(matrix, position);
        if (range) *range *= scale;
        light.intensity *= scale * scale;
    };
    std::visit(Overloaded{[](AmbientLight&) {}, [&](DirectionalLight& sun) { turn(sun.direction); },
                          [&](PointLight& point) { move(point.position, point.range); },
                          [&](SpotLight& spot) {
                              move(spot.position, spot.range);
                              turn(spot.direction);
                          },
                          [&](AreaLight& area) {
                              std::optional<double> no_range;
                              move(area.position, no_range);
                              turn(area.direction);
                              turn(area.up);
                              area.size *= scale;
                          }},
               light.type);
    return light;
}

std::shared_ptr<const SkinPose> skin_pose(const ModelPose& posed, std::size_t node, const MeshPtr& mesh,
                                          glm::dvec3 posed_origin) {
    std::vector<glm::dmat4> joints = posed.joint_matrices(node, *mesh);
    if (joints.empty()) return nullptr;
    const MeshPtr rest = posed.deform(node, mesh, false);
    for (glm::dmat4& joint : joints)
        joint = glm::translate(glm::translate(glm::dmat4(1), -posed_origin) * joint, rest->origin);
    return std::make_shared<const SkinPose>(SkinPose{rest, std::move(joints)});
}

// A model that is fitted to another size absorbs as much light as before.
MaterialPtr scaled_material(const MaterialPtr& material, double scale) {
    if (scale == 1 || material->as<Pbr>() == nullptr || !material->as<Pbr>()->attenuation_distance) return material;
    const auto result = std::make_shared<Material>(*material);
    *std::get<Pbr>(result->type).attenuation_distance *= scale;
    return result;
}

MeshPtr with_new_flat_normals(Mesh mesh, const RequiredAttributes& needs) {
    add_flat_normals(mesh);
    if (needs.tangents_from) add_tangents(mesh, *needs.tangents_from);
    mesh.key += "+flat";
    return std::make_shared<const Mesh>(std::move(mesh));
}

void set_area_shares(std::span<MeshInstance> instances) {
    double total = 0;
    for (MeshInstance& instance : instances)
        total += instance.area_share = surface_area(*instance.mesh, instance.transform) + 1e-300;
    for (MeshInstance& instance : instances) instance.area_share /= total;
}

class SnapshotBuilder {
public:
    SnapshotBuilder(World& world, std::shared_ptr<const Scene> scene, double time)
        : world_(world), snapshot_{std::move(scene), time} {}

    SceneSnapshot make() {
        if (snapshot_.scene->lights) snapshot_.lights = *snapshot_.scene->lights;
        for (const Object& object : snapshot_.scene->objects) add_object(object, {});
        const Scene& scene = *snapshot_.scene;
        if (!scene.lights && scene.environment->is_studio() && scene.environment->intensity == 1) dim_model_lights();
        for (Light& light : snapshot_.lights)
            if (scene.trace && (!light.states_shadow || light.shadow != ShadowKind::none))
                light.shadow = ShadowKind::traced;
        return std::move(snapshot_);
    }

private:
    struct Transformed {
        glm::dmat4 transform;
        glm::vec4 color;
    };

    // Where something is drawn: at `transform`, or once at `transform` times each of the copies.
    struct Instancing {
        glm::dmat4 transform{1};
        std::vector<Transformed> copies{};

        std::size_t count() const { return std::max<std::size_t>(copies.size(), 1); }

        Instancing then(const glm::dmat4& inner) const {
            Instancing result = *this;
            if (copies.empty()) result.transform *= inner;
            for (Transformed& copy : result.copies) copy.transform *= inner;
            return result;
        }
    };

    // What the data images say of a mesh instance.
    struct Identity {
        const Object& object;
        int part;
        int first_copy;
    };

    int add_part(const std::string& name) {
        snapshot_.parts.push_back(name);
        return int(snapshot_.parts.size());
    }

    // Returns the first of `count` new numbers.
    int number_copies(std::size_t count) { return std::exchange(next_copy_, next_copy_ + int(count)); }

    static Instancing repeated(const Instancing& outer, const std::vector<Transformed>& inner) {
        if (inner.empty()) return outer;
        if (outer.copies.empty()) return {outer.transform, inner};
        Instancing result{outer.transform};
        for (const Transformed& a : outer.copies)
            for (const Transformed& b : inner) result.copies.push_back({a.transform * b.transform, a.color * b.color});
        return result;
    }

    void add_object(const Object& object, const Instancing& parent) {
        if (object.instances && object.instances->empty()) return;
        std::vector<Transformed> copies;
        const auto patterned = [](const auto& type) { return copies_in(type); };
        for (const InstanceSpec& copy : object.instance_pattern
                                            ? std::visit(patterned, object.instance_pattern->type)
                                            : object.instances.value_or(std::vector<InstanceSpec>()))
            copies.push_back({matrix_of(copy.transform), copy.color});
        const Instancing instancing = repeated(parent.then(matrix_of(object.transform)), copies);
        const std::size_t first_instance = snapshot_.instances.size();
        if (object.mesh)
            add_instances({world_.shape(*object.mesh), object.material.value}, instancing,
                          {object, add_part(object.label()), number_copies(instancing.count())});
        if (!object.model.empty()) add_model(object, instancing);
        if (!object.geometry.empty()) set_area_shares(std::span(snapshot_.instances).subspan(first_instance));
        for (const Object& child : object.children) add_object(child, instancing);
    }

    // The transform from the model's space to the object's. It is measured at the clip's start, so it is the same in
    // all frames.
    glm::dmat4 fitted(const Object& object) {
        const Model& model = world_.model(object);
        const glm::dmat4 turn = upright(object.up_axis, model);
        if (!object.fit) return turn;
        const ModelPose posed(model, chosen_clip(object, model), 0);
        const std::vector<PlacedNode> nodes =
            place_nodes(model, posed, model.scenes[chosen_scene(object, model)].roots, world_.unanimated(object).parts);
        const Bounds box = posed_bounds(model, posed, nodes, turn);
        if (box.diagonal() == 0) return turn;
        const double scale = *object.fit / std::max({box.size().x, box.size().y, box.size().z});
        return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(scale)),
                              -glm::dvec3(box.centre().x, box.low.y, box.centre().z)) *
               turn;
    }

    void add_model(const Object& object, const Instancing& outer) {
        const glm::dmat4 fit = fitted(object);
        const Instancing instancing = outer.then(fit);
        const Model& model = world_.model(object);
        const AnimationClip* clip = chosen_clip(object, model);
        const bool loops = object.loop && clip != nullptr && clip->duration() > 0;
        const ModelPose posed(model, clip, loops ? glm::mod(snapshot_.time, clip->duration()) : snapshot_.time);
        const std::optional<std::size_t> variant =
            object.variant.resolve_index(model.variants, std::nullopt, "variant");
        const std::size_t scene = chosen_scene(object, model);
        const double scale = object.fit ? glm::length(fit[0]) : 1;
        MaterialPatcher patcher(model, object.materials, snapshot_.scene->image.encoding);
        std::map<std::optional<std::size_t>, int> parts;
        int first_copy = 0;
        for (const PlacedNode& placed : place_nodes(model, posed, model.scenes[scene].roots, object.parts)) {
            const std::size_t index = placed.index;
            const Node& node = model.nodes[index];
            if (node.light || node.camera)
                add_light_and_camera(posed, node, placed, instancing.then(posed.node_matrix(index)), object, scale);
            if (node.primitives.empty()) continue;
            // A hidden part keeps its numbers, so that hiding it changes no other's.
            int& part = parts[placed.part];
            if (part == 0) part = add_part(placed.part ? model.nodes[*placed.part].name : unnamed_part);
            if (node.instances.empty() && first_copy == 0) first_copy = number_copies(instancing.count());
            const Identity identity{object, part,
                                    node.instances.empty() ? first_copy
                                                           : number_copies(instancing.count() * node.instances.size())};
            if (!placed.is_visible) continue;
            const auto copies = vector_of(node.instances, [](const glm::dmat4& matrix) {
                return Transformed{matrix, glm::vec4(1)};
            });
            for (const Primitive& primitive : node.primitives) {
                const MaterialPtr& own = posed.material(variant && primitive.variant_materials.contains(*variant)
                                                            ? primitive.variant_materials.at(*variant)
                                                            : primitive.material);
                add_posed_primitive({primitive.mesh, scaled_material(patcher.patched(own), scale)},
                                    placed.material ? placed.material : object.material.value, posed, index,
                                    repeated(instancing.then(posed.mesh_matrix(index, *primitive.mesh)), copies),
                                    identity);
            }
        }
    }

    void add_posed_primitive(const Primitive& own, const MaterialPtr& replacement, const ModelPose& posed,
                             std::size_t node, const Instancing& where, const Identity& identity) {
        const MaterialPtr material = replacement ? replacement : own.material;
        const RequiredAttributes needs = required_by(*material, identity.object);
        const MeshPtr rest = world_.with_attributes(own.mesh, needs);
        MeshPtr mesh = posed.deform(node, rest);
        // Flat normals are those of the posed triangles.
        if (mesh != rest && own.mesh->normals.empty() && !mesh->normals.empty())
            mesh = with_new_flat_normals(*mesh, needs);
        const std::size_t first = snapshot_.instances.size();
        add_instances({mesh, material}, where, identity);
        for (MeshInstance& instance : std::span(snapshot_.instances).subspan(first)) {
            instance.model_material = own.material;
            if (!snapshot_.scene->pipeline.passes.empty() || material->as<GlslMaterial>() != nullptr)
                instance.skin = skin_pose(posed, node, rest, instance.mesh->origin);
        }
    }

    // A model that is fitted to another size must look the same, so its lights and cameras are scaled too.
    void add_light_and_camera(const ModelPose& posed, const Node& node, const PlacedNode& placed,
                              const Instancing& instancing, const Object& object, double scale) {
        for (const Transformed& copy :
             instancing.copies.empty() ? std::vector<Transformed>{{glm::dmat4(1), {}}} : instancing.copies) {
            const glm::dmat4 matrix = instancing.transform * copy.transform;
            if (const std::optional<Light> light = posed.light(placed.index);
                light && object.lights && !placed.is_hidden_by_scene)
                snapshot_.lights.push_back(transformed_light(matrix, *light, scale));
            if (snapshot_.lights.size() > limits::lights)
                object.location.fail(fmt::format("more lights than the limit of {}", limits::lights));
            if (!node.camera || glm::determinant(matrix) == 0) continue;
            const auto& [name, camera, aspect] = posed.camera(*node.camera);
            snapshot_.cameras.push_back({name.empty() ? node.name : name, camera, aspect});
            Camera& copy_of_camera = snapshot_.cameras.back().camera;
            copy_of_camera.matrix = matrix;
            auto* orthographic = std::get_if<Orthographic>(&copy_of_camera.type);
            for (std::optional<double>* length :
                 {&copy_of_camera.near, &copy_of_camera.far, orthographic != nullptr ? &orthographic->height : nullptr})
                if (length != nullptr && *length) **length *= scale;
        }
    }

    // A model's lights are in physical units, which often assume an exposure that the file does not give. If the studio
    // lights the scene and they would drown it, they are dimmed by a power of ten, so that a change to them still
    // shows.
    void dim_model_lights() {
        double light = 0;
        for (const Light& source : snapshot_.lights) {
            const std::optional<glm::dvec3> position = source.emitter().position;
            const double distance = position ? std::max(glm::distance(*position, snapshot_.bounds.centre()),
                                                        snapshot_.bounds.diagonal() / 2)
                                             : 1;
            light += source.intensity / (distance * distance);
        }
        constexpr double most_kept = 16, most_after_dimming = 2;  // In multiples of white.
        if (light <= most_kept) return;
        const double factor = std::pow(10, std::ceil(std::log10(light / most_after_dimming)));
        for (Light& source : snapshot_.lights) source.intensity /= factor;
    }

    static RequiredAttributes required_by(const Material& material, const Object& object) {
        RequiredAttributes needs = required_attributes(material);
        needs.normals = needs.normals || !object.geometry.empty();
        return needs;
    }

    void add_instances(const Primitive& primitive, const Instancing& outer, const Identity& identity) {
        const Object& object = identity.object;
        const MeshPtr mesh = world_.with_attributes(primitive.mesh, required_by(*primitive.material, object));
        const Instancing instancing = outer.then(glm::translate(glm::dmat4(1), mesh->origin));
        const MeshInstance whole{.mesh = mesh,
                                 .material = primitive.material,
                                 .object = &object,
                                 .transform = instancing.transform,
                                 .mirrored = mirrors(instancing.transform),
                                 .part = identity.part,
                                 .first_copy = identity.first_copy};
        if (instancing.copies.empty()) return add_instance(whole);

        // Copies are stored relative to their centre, to keep floats precise. Mirrored ones need a draw of their own.
        Bounds spread;
        for (const Transformed& copy : instancing.copies) spread.add(glm::dvec3(copy.transform[3]));
        const glm::dmat4 to_middle = glm::translate(glm::dmat4(1), -spread.centre());
        for (const bool mirrored : {false, true}) {
            std::vector<InstanceData> instances;
            std::vector<int> indices;
            for (const Transformed& copy : instancing.copies) {
                if (mirrors(copy.transform) != mirrored) continue;
                instances.push_back({to_middle * copy.transform, copy.color});
                indices.push_back(int(&copy - instancing.copies.data()));
            }
            if (instances.empty()) continue;
            MeshInstance instance = whole;
            if (indices.size() < instancing.count())
                instance.copy_indices = std::make_shared<const std::vector<int>>(std::move(indices));
            instance.transform = glm::translate(whole.transform, spread.centre());
            instance.copies = std::make_shared<const std::vector<InstanceData>>(std::move(instances));
            instance.mirrored = whole.mirrored != mirrored;
            add_instance(std::move(instance));
        }
    }

    void add_instance(MeshInstance instance) {
        instance.for_each_copy(
            [&](const glm::dmat4& matrix) { instance.bounds.add(instance.mesh->bounds.transformed_by(matrix)); });
        if (!(glm::length(instance.bounds.centre()) + instance.bounds.diagonal() < 10 * Range::max_magnitude) ||
            instance.bounds.empty())
            instance.object->location.fail(
                fmt::format("the object reaches past the limit of {:g} m", Range::max_magnitude));
        const Lit* lit = instance.material->lit();
        instance.padding = instance.material->bounds_padding() +
                           (lit != nullptr ? 0.1 * lit->smoothing * instance.bounds.diagonal() : 0);
        for (const GeometryEffect& effect : instance.object->geometry) instance.padding += effect.bounds_padding();
        instance.bounds = instance.bounds.padded(instance.padding);
        snapshot_.bounds.add(instance.bounds);
        snapshot_.instances.push_back(std::move(instance));
    }

    World& world_;
    SceneSnapshot snapshot_;
    int next_copy_ = 1;
};

}  // namespace

SceneSnapshot make_snapshot(World& world, std::shared_ptr<const Scene> scene, double time) {
    return SnapshotBuilder(world, std::move(scene), time).make();
}

std::size_t chosen_scene(const Object& object, const Model& model) {
    return object.scene.resolve_index(vector_of(model.scenes, &ModelScene::name), model.default_scene, "scene").value();
}

const AnimationClip* chosen_clip(const Object& object, const Model& model) {
    const std::optional<std::size_t> index =
        object.clip.resolve_index(vector_of(model.clips, &AnimationClip::name), 0, "clip");
    return index ? &model.clips[*index] : nullptr;
}

}  // namespace tintype
