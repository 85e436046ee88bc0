#include "world/world.hpp"

#include "base/limits.hpp"
#include "scene/read_scene.hpp"
#include "world/framing.hpp"
#include "world/model_pose.hpp"
#include "world/shapes.hpp"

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

}  // namespace

// Flattens the hierarchy of objects and of their models' nodes.
class World::Poser {
public:
    Poser(World& world, std::shared_ptr<const Scene> scene, double time)
        : world_(world), pose_{std::move(scene), time} {}

    Pose make() {
        if (pose_.scene->lights) pose_.lights = *pose_.scene->lights;
        for (const Object& object : pose_.scene->objects) add_object(object, {});
        return std::move(pose_);
    }

private:
    struct Copy {
        glm::dmat4 transform;
        glm::vec4 color;
    };

    // Where something is drawn: at `transform`, or once at `transform` times each of the copies.
    struct Placement {
        glm::dmat4 transform{1};
        std::vector<Copy> copies{};

        Placement then(const glm::dmat4& inner) const {
            Placement result = *this;
            if (copies.empty()) result.transform *= inner;
            for (Copy& copy : result.copies) copy.transform *= inner;
            return result;
        }
    };

    static Placement repeated(const Placement& outer, const std::vector<Copy>& inner, const Object& object) {
        if (inner.empty()) return outer;
        if (outer.copies.empty()) return {outer.transform, inner};
        if (outer.copies.size() * inner.size() > limits::instances)
            throw bad_input(
                object.place.problem(fmt::format("more instances than the limit of {}", limits::instances)));
        Placement result{outer.transform};
        for (const Copy& a : outer.copies)
            for (const Copy& b : inner) result.copies.push_back({a.transform * b.transform, a.color * b.color});
        return result;
    }

    void add_object(const Object& object, const Placement& parent) {
        const Placement placement = parent.then(matrix_of(object.transform));
        if (object.mesh) {
            spend(count_corners(*object.mesh), placement, object);
            add_parts({world_.shape(*object.mesh), object.material.value}, placement, object);
        }
        if (!object.model.empty()) add_model(object, placement.then(upright(object.up_axis)));
        for (const Object& child : object.children) add_object(child, placement);
    }

    void add_model(const Object& object, const Placement& placement) {
        const Model& model = world_.model(object.model);
        const ModelPose posed(model, nullptr, pose_.time);
        for (const std::size_t index : model.walk(model.scenes[model.default_scene].roots)) {
            const Node& node = model.nodes[index];
            std::vector<Copy> copies;
            for (const glm::dmat4& matrix : node.instances) copies.push_back({matrix, glm::vec4(1)});
            for (const Primitive& primitive : node.primitives) {
                const Placement where =
                    repeated(placement.then(posed.mesh_matrix(index, *primitive.mesh)), copies, object);
                spend(std::int64_t(primitive.mesh->corner_count()), where, object);
                const MaterialPtr material = object.material.value ? object.material.value : primitive.material;
                add_parts({posed.deform(index, world_.equipped(primitive.mesh, *material)), material}, where, object);
            }
        }
    }

    void spend(std::int64_t corners, const Placement& placement, const Object& object) {
        corners_ += corners * std::max<std::int64_t>(std::ssize(placement.copies), 1);
        if (corners_ > limits::scene_vertices)
            throw bad_input(object.place.problem(
                fmt::format("the scene draws more vertices than the limit of {}", limits::scene_vertices)));
        if (std::ssize(pose_.parts) >= limits::scene_parts)
            throw bad_input(object.place.problem(
                fmt::format("the scene places more meshes than the limit of {}", limits::scene_parts)));
    }

    void add_parts(const Primitive& primitive, const Placement& outer, const Object& object) {
        const MeshPtr mesh = world_.equipped(primitive.mesh, *primitive.material);
        const Placement placement = outer.then(glm::translate(glm::dmat4(1), mesh->origin));
        const Part whole{mesh, primitive.material, &object, placement.transform, {}, mirrors(placement.transform)};
        if (placement.copies.empty()) return add_part(whole);

        // Copies are measured from their middle, to suit floats. Mirrored ones need a draw of their own.
        Bounds spread;
        for (const Copy& copy : placement.copies) spread.add(glm::dvec3(copy.transform[3]));
        const glm::dmat4 to_middle = glm::translate(glm::dmat4(1), -spread.centre());
        for (const bool mirrored : {false, true}) {
            std::vector<Instance> instances;
            for (const Copy& copy : placement.copies)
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
        pose_.bounds.add(part.bounds);
        pose_.parts.push_back(std::move(part));
    }

    World& world_;
    Pose pose_;
    std::int64_t corners_ = 0;
};

World::World(const Json& document, Assets& assets, Inputs& inputs) : assets_(assets), inputs_(inputs) {
    const auto scene = std::make_shared<const Scene>(read_valid_scene(document));
    present_ = Poser(*this, scene, scene->time).make();
    viewpoint_ = place_camera(*scene, {&present_, 1});
}

const Model& World::model(const FileRef& file) {
    std::shared_ptr<const Model>& model = models_[file.path];
    if (!model) {
        model = assets_.model(file, inputs_);
        warnings_.insert(warnings_.end(), model->warnings.begin(), model->warnings.end());
    }
    return *model;
}

MeshPtr World::shape(const Shape& shape) {
    const auto* terrain = std::get_if<Terrain>(&shape.type);
    MeshPtr& mesh = meshes_[shape.digest + (terrain != nullptr ? terrain->file.path.string() : "")];
    if (!mesh) mesh = assets_.shape(shape, inputs_);
    return mesh;
}

MeshPtr World::equipped(const MeshPtr& mesh, const Material& material) {
    const MeshNeeds needs = mesh_needs(material);
    if (!needs.normals) return mesh;
    MeshPtr& result = meshes_[fmt::format("{}+{}", mesh->key, needs.tangents_from.value_or(-1))];
    if (!result) result = assets_.equipped(mesh, needs);
    return result;
}

}  // namespace tintype
