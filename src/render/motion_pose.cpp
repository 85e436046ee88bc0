#include "render/motion_pose.hpp"

#include "base/hash.hpp"

namespace tintype {
namespace {

glm::dmat4 matrix_of_copy(const MeshInstance& instance, std::size_t copy) {
    return instance.copies ? instance.transform * glm::dmat4((*instance.copies)[copy].transform) : instance.transform;
}

MeshPtr recolored(const Mesh& original, const std::function<glm::vec3(std::size_t vertex)>& color_of) {
    Mesh mesh = original;
    mesh.colors.resize(mesh.positions.size(), glm::vec4(1));
    for (std::size_t i = 0; i < mesh.colors.size(); ++i) mesh.colors[i] = {color_of(i), mesh.colors[i].a};
    mesh.key += content_hash({reinterpret_cast<const char*>(mesh.colors.data()), std::span(mesh.colors).size_bytes()});
    return std::make_shared<Mesh>(std::move(mesh));
}

void add_moving_instance(MeshInstance instance, const MeshInstance& from, const MeshInstance& to,
                         std::vector<MeshInstance>& instances) {
    constexpr std::size_t most_copies = 1000, most_vertices = 2'000'000;
    const auto movement = [&](std::size_t copy, std::size_t vertex) {
        return glm::vec3(transformed(matrix_of_copy(to, copy), to.mesh->positions[vertex]) -
                         transformed(matrix_of_copy(from, copy), from.mesh->positions[vertex]));
    };
    if (instance.copies && (instance.copy_count() > most_copies ||
                            instance.copy_count() * instance.mesh->positions.size() > most_vertices)) {
        // Each of so many copies moves as one of its vertices does.
        std::vector<InstanceData> copies = *instance.copies;
        for (std::size_t copy = 0; copy < copies.size(); ++copy)
            copies[copy].color = {movement(copy, 0), copies[copy].color.a};
        instance.copies = std::make_shared<std::vector<InstanceData>>(std::move(copies));
        instance.mesh = recolored(*instance.mesh, [](std::size_t) { return glm::vec3(1); });
        instances.push_back(std::move(instance));
        return;
    }
    for (std::size_t copy = 0; copy < instance.copy_count(); ++copy) {
        MeshInstance& single = instances.emplace_back(instance);
        single.copies = nullptr;
        single.transform = matrix_of_copy(instance, copy);
        single.mesh = recolored(*instance.mesh, [&](std::size_t vertex) { return movement(copy, vertex); });
    }
}

}  // namespace

SceneSnapshot motion_as_color(const SceneSnapshot& now, const SceneSnapshot& earlier, const SceneSnapshot& later) {
    static const Object plain_object;
    SceneSnapshot snapshot{now.scene, now.time, {}, now.lights, {}, now.bounds};
    for (std::size_t i = 0; i < now.instances.size(); ++i) {
        MeshInstance instance = now.instances[i];
        const auto matching = [&](const SceneSnapshot& other) -> const MeshInstance& {
            const bool matches = other.instances.size() == now.instances.size() &&
                                 other.instances[i].copy_count() == instance.copy_count() &&
                                 other.instances[i].mesh->positions.size() == instance.mesh->positions.size();
            return (matches ? other : now).instances[i];
        };
        // A user's program would write its own colour.
        if (instance.material->as<GlslMaterial>() != nullptr)
            instance.material =
                std::make_shared<Material>(Material{.type = Unlit{}, .double_sided = instance.material->double_sided});
        instance.object = &plain_object;
        if (!instance.mesh->positions.empty())
            add_moving_instance(instance, matching(earlier), matching(later), snapshot.instances);
    }
    return snapshot;
}

}  // namespace tintype
