#include "world/poser.hpp"

#include "base/limits.hpp"
#include "base/sampling.hpp"
#include "world/model_pose.hpp"
#include "world/scatter.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

namespace tintype {
namespace {

glm::dmat4 matrix_of(const Transform& transform) {
    const glm::dquat rotation(glm::radians(transform.rotation));  // About X, then Y, then Z.
    return NodePose{transform.position, rotation, transform.scale}.local();
}

glm::dmat4 upright(UpAxis axis) {
    if (axis == UpAxis::y) return glm::dmat4(1);
    return matrix_of({.rotation = axis == UpAxis::z ? glm::dvec3(-90, 0, 0) : glm::dvec3(0, 0, 90)});
}

bool mirrors(const glm::dmat4& matrix) {
    return glm::determinant(glm::dmat3(matrix)) < 0;
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    std::ranges::transform(items, std::back_inserter(names), &Named::name);
    return names;
}

std::vector<Copy> copies_in(const GridOfCopies& grid) {
    std::vector<Copy> copies;
    for (glm::ivec3 at(0); at.z < grid.count.z; ++at.z)
        for (at.y = 0; at.y < grid.count.y; ++at.y)
            for (at.x = 0; at.x < grid.count.x; ++at.x)
                copies.push_back({{.position = (glm::dvec3(at) - glm::dvec3(grid.count - 1) / 2.0) * grid.spacing}});
    return copies;
}

std::vector<Copy> copies_in(const ScatterOfCopies& scatter) {
    RandomNumbers random(scatter.seed);
    std::vector<Copy> copies(scatter.count);
    for (Copy& copy : copies)
        copy.transform = {(glm::dvec3{random.next(), random.next(), random.next()} - 0.5) * scatter.size,
                          {0, 360 * random.next(), 0},
                          glm::dvec3(glm::mix(scatter.scales.x, scatter.scales.y, random.next()))};
    return copies;
}

Light light_under(const glm::dmat4& matrix, Light light, double scale) {
    if (light.positioned() != nullptr) light.intensity *= scale * scale;
    std::visit(
        [&](auto& type) {
            if constexpr (requires { type.position; }) type.position = transformed(matrix, type.position);
            if constexpr (requires { type.range; })
                if (type.range) *type.range *= scale;
            if constexpr (requires { type.direction; })
                type.direction = unit_or(glm::dmat3(matrix) * type.direction, {0, 0, -1});
        },
        light.type);
    return light;
}

void share_out_surface(std::span<Part> parts) {
    double total = 0;
    for (Part& part : parts) total += part.share = surface_area(*part.mesh, part.transform) + 1e-300;
    for (Part& part : parts) part.share /= total;
}

class Poser {
public:
    Poser(World& world, std::shared_ptr<const Scene> scene, double time)
        : world_(world), pose_{std::move(scene), time} {}

    Pose make() {
        if (pose_.scene->lights) pose_.lights = *pose_.scene->lights;
        for (const Object& object : pose_.scene->objects) add_object(object, {});
        const Scene& scene = *pose_.scene;
        if (!scene.lights && scene.environment->is_studio() && scene.environment->intensity == 1) dim_model_lights();
        return std::move(pose_);
    }

private:
    struct Placed {
        glm::dmat4 transform;
        glm::vec4 color;
    };

    // Where something is drawn: at `transform`, or once at `transform` times each of the copies.
    struct Placement {
        glm::dmat4 transform{1};
        std::vector<Placed> copies{};

        Placement then(const glm::dmat4& inner) const {
            Placement result = *this;
            if (copies.empty()) result.transform *= inner;
            for (Placed& copy : result.copies) copy.transform *= inner;
            return result;
        }
    };

    static Placement repeated(const Placement& outer, const std::vector<Placed>& inner) {
        if (inner.empty()) return outer;
        if (outer.copies.empty()) return {outer.transform, inner};
        Placement result{outer.transform};
        for (const Placed& a : outer.copies)
            for (const Placed& b : inner) result.copies.push_back({a.transform * b.transform, a.color * b.color});
        return result;
    }

    void add_object(const Object& object, const Placement& parent) {
        if (object.instances && object.instances->empty()) return;
        std::vector<Placed> copies;
        const auto patterned = [](const auto& type) { return copies_in(type); };
        for (const Copy& copy : object.instance_pattern ? std::visit(patterned, object.instance_pattern->type)
                                                        : object.instances.value_or(std::vector<Copy>()))
            copies.push_back({matrix_of(copy.transform), copy.color});
        const Placement placement = repeated(parent.then(matrix_of(object.transform)), copies);
        const std::size_t first_part = pose_.parts.size();
        if (object.mesh) add_parts({world_.shape(*object.mesh), object.material.value}, placement, object);
        if (!object.model.empty()) add_model(object, placement);
        if (!object.geometry.empty()) share_out_surface(std::span(pose_.parts).subspan(first_part));
        for (const Object& child : object.children) add_object(child, placement);
    }

    // From the model's space to the object's. It is measured at the clip's start, so that it holds for all frames.
    glm::dmat4 fitted(const Object& object) {
        const glm::dmat4 turn = upright(object.up_axis);
        if (!object.fit) return turn;
        const Model& model = world_.model(object.model);
        const ModelPose posed(model, chosen_clip(object, model), 0);
        Bounds box;
        for (const std::size_t index : model.walk(model.scenes[chosen_scene(object, model)].roots)) {
            const Node& node = model.nodes[index];
            for (const Primitive& primitive : node.primitives) {
                const MeshPtr mesh = posed.deform(index, primitive.mesh);
                for (const glm::dmat4& copy : node.instances.empty() ? std::vector{glm::dmat4(1)} : node.instances) {
                    const glm::dmat4 matrix =
                        glm::translate(turn * posed.mesh_matrix(index, *primitive.mesh) * copy, mesh->origin);
                    if (!node.instances.empty()) box.add(mesh->bounds.under(matrix));
                    for (std::size_t i = 0; node.instances.empty() && i < mesh->positions.size(); ++i)
                        box.add(transformed(matrix, mesh->positions[i]));
                }
            }
        }
        if (box.diagonal() == 0) return turn;
        const double scale = *object.fit / std::max({box.size().x, box.size().y, box.size().z});
        return glm::translate(glm::scale(glm::dmat4(1), glm::dvec3(scale)),
                              -glm::dvec3(box.centre().x, box.low.y, box.centre().z)) *
               turn;
    }

    void add_model(const Object& object, const Placement& outer) {
        const glm::dmat4 fit = fitted(object);
        const Placement placement = outer.then(fit);
        const Model& model = world_.model(object.model);
        const Clip* clip = chosen_clip(object, model);
        const bool loops = object.loop && clip != nullptr && clip->duration() > 0;
        const ModelPose posed(model, clip, loops ? glm::mod(pose_.time, clip->duration()) : pose_.time);
        const std::optional<std::size_t> variant = object.variant.among(model.variants, std::nullopt, "variant");
        const std::size_t scene = chosen_scene(object, model);
        for (const std::size_t index : model.walk(model.scenes[scene].roots)) {
            const Node& node = model.nodes[index];
            if (node.light || node.camera)
                add_fixtures(model, node, placement.then(posed.node_matrix(index)), object,
                             object.fit ? glm::length(fit[0]) : 1);
            std::vector<Placed> copies;
            copies.reserve(node.instances.size());
            for (const glm::dmat4& matrix : node.instances) copies.push_back({matrix, glm::vec4(1)});
            for (const Primitive& primitive : node.primitives) {
                const Placement where = repeated(placement.then(posed.mesh_matrix(index, *primitive.mesh)), copies);
                MaterialPtr material = object.material.value;
                if (!material)
                    material = variant && primitive.variant_materials.contains(*variant)
                                   ? primitive.variant_materials.at(*variant)
                                   : primitive.material;
                add_parts({posed.deform(index, world_.equipped(primitive.mesh, needs_of(*material, object))), material},
                          where, object);
            }
        }
    }

    // A model that is fitted to another size keeps its looks, so its lights and cameras change by `scale` too.
    void add_fixtures(const Model& model, const Node& node, const Placement& placement, const Object& object,
                      double scale) {
        for (const Placed& copy :
             placement.copies.empty() ? std::vector<Placed>{{glm::dmat4(1), {}}} : placement.copies) {
            const glm::dmat4 matrix = placement.transform * copy.transform;
            if (node.light && object.lights) pose_.lights.push_back(light_under(matrix, *node.light, scale));
            if (pose_.lights.size() > limits::lights)
                throw bad_input(object.place.problem(fmt::format("more lights than the limit of {}", limits::lights)));
            if (!node.camera || glm::determinant(matrix) == 0) continue;
            const auto& [name, camera] = model.cameras[*node.camera];
            pose_.cameras.push_back({name.empty() ? node.name : name, camera});
            Camera& placed = pose_.cameras.back().camera;
            placed.matrix = matrix;
            auto* orthographic = std::get_if<Orthographic>(&placed.type);
            for (std::optional<double>* length :
                 {&placed.near, &placed.far, orthographic != nullptr ? &orthographic->height : nullptr})
                if (length != nullptr && *length) **length *= scale;
        }
    }

    // A model's lights come in real units, which often assume an exposure that the file does not give. Where the scene
    // leaves lighting to the studio, they are dimmed to suit it.
    void dim_model_lights() {
        double light = 0;
        for (const Light& source : pose_.lights) {
            const double distance = source.positioned() == nullptr
                                        ? 1
                                        : std::max(glm::distance(source.positioned()->position, pose_.bounds.centre()),
                                                   pose_.bounds.diagonal() / 2);
            light += source.intensity / (distance * distance);
        }
        for (Light& source : pose_.lights) source.intensity /= std::max(light, 1.0);
    }

    static MeshNeeds needs_of(const Material& material, const Object& object) {
        MeshNeeds needs = mesh_needs(material);
        needs.normals = needs.normals || !object.geometry.empty();
        return needs;
    }

    void add_parts(const Primitive& primitive, const Placement& outer, const Object& object) {
        const MeshPtr mesh = world_.equipped(primitive.mesh, needs_of(*primitive.material, object));
        const Placement placement = outer.then(glm::translate(glm::dmat4(1), mesh->origin));
        const Part whole{mesh, primitive.material, &object, placement.transform, {}, mirrors(placement.transform)};
        if (placement.copies.empty()) return add_part(whole);

        // Copies are measured from their middle, to suit floats. Mirrored ones need a draw of their own.
        Bounds spread;
        for (const Placed& copy : placement.copies) spread.add(glm::dvec3(copy.transform[3]));
        const glm::dmat4 to_middle = glm::translate(glm::dmat4(1), -spread.centre());
        for (const bool mirrored : {false, true}) {
            std::vector<Instance> instances;
            for (const Placed& copy : placement.copies)
                if (mirrors(copy.transform) == mirrored) instances.push_back({to_middle * copy.transform, copy.color});
            if (instances.empty()) continue;
            Part part = whole;
            part.transform = glm::translate(whole.transform, spread.centre());
            part.instances = std::make_shared<const std::vector<Instance>>(std::move(instances));
            part.mirrored = whole.mirrored != mirrored;
            add_part(std::move(part));
        }
    }

    void add_part(Part part) {
        part.for_each_copy([&](const glm::dmat4& matrix) { part.bounds.add(part.mesh->bounds.under(matrix)); });
        if (!(glm::length(part.bounds.centre()) + part.bounds.diagonal() < 10 * Range::widest) || part.bounds.empty())
            throw bad_input(
                part.object->place.problem(fmt::format("the object reaches past the limit of {:g} m", Range::widest)));
        const Lit* lit = part.material->lit();
        part.reach = part.material->reach() + (lit != nullptr ? 0.1 * lit->smoothing * part.bounds.diagonal() : 0);
        for (const GeometryEffect& effect : part.object->geometry) part.reach += effect.reach();
        part.bounds = part.bounds.padded(part.reach);
        pose_.bounds.add(part.bounds);
        pose_.parts.push_back(std::move(part));
    }

    World& world_;
    Pose pose_;
};

}  // namespace

Pose make_pose(World& world, std::shared_ptr<const Scene> scene, double time) {
    return Poser(world, std::move(scene), time).make();
}

std::size_t chosen_scene(const Object& object, const Model& model) {
    return object.scene.among(names_of(model.scenes), model.default_scene, "scene").value();
}

const Clip* chosen_clip(const Object& object, const Model& model) {
    const std::optional<std::size_t> index = object.clip.among(names_of(model.clips), 0, "clip");
    return index ? &model.clips[*index] : nullptr;
}

}  // namespace tintype
