#include "render/geometry/motion.hpp"

#include "base/hash.hpp"

namespace tintype {
namespace {

MeshPtr with_vertex_motion(const Mesh& original, const std::function<glm::vec3(std::size_t vertex)>& motion_of) {
    Mesh mesh = original;
    mesh.motion.resize(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.motion.size(); ++i) mesh.motion[i] = motion_of(i);
    mesh.key += hash_of(mesh.motion);
    return std::make_shared<Mesh>(std::move(mesh));
}

void add_moving_instance(MeshInstance instance, const MeshInstance& from, const MeshInstance& to,
                         std::vector<MeshInstance>& instances) {
    constexpr std::size_t most_copies = 1000, most_vertices = 2'000'000;
    const auto movement = [&](std::size_t copy, std::size_t vertex) {
        return glm::vec3(transform_point(to.matrix_of(copy), to.mesh->positions[vertex]) -
                         transform_point(from.matrix_of(copy), from.mesh->positions[vertex]));
    };
    const std::size_t count = instance.copy_count();
    if (instance.copies && (count > most_copies || count * instance.mesh->positions.size() > most_vertices)) {
        // A mesh for each copy would cost too much, so a whole copy moves as its first vertex does.
        std::vector<glm::vec4> motion(count);
        for (std::size_t copy = 0; copy < count; ++copy) motion[copy] = {movement(copy, 0), 0};
        instance.copy_motion = std::make_shared<std::vector<glm::vec4>>(std::move(motion));
        instances.push_back(std::move(instance));
        return;
    }
    for (std::size_t copy = 0; copy < count; ++copy) {
        MeshInstance& single = instances.emplace_back(instance);
        single.copies = nullptr;
        single.transform = instance.matrix_of(copy);
        single.mesh = with_vertex_motion(*instance.mesh, [&](std::size_t vertex) { return movement(copy, vertex); });
    }
}

}  // namespace

SceneSnapshot with_motion(const SceneSnapshot& now, const SceneSnapshot& earlier, const SceneSnapshot& later) {
    static const Object plain_object;  // It has no geometry effects, whose motion is not known.
    SceneSnapshot snapshot{now.scene, now.time, {}, now.lights, {}, now.bounds};
    for (std::size_t i = 0; i < now.instances.size(); ++i) {
        MeshInstance instance = now.instances[i];
        const auto matching = [&](const SceneSnapshot& other) -> const MeshInstance& {
            const bool matches = other.instances.size() == now.instances.size() &&
                                 other.instances[i].copy_count() == instance.copy_count() &&
                                 other.instances[i].mesh->positions.size() == instance.mesh->positions.size();
            return (matches ? other : now).instances[i];
        };
        // A user's program has no motion output, so its mesh is drawn with a built-in material.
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
