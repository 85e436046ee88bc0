#include "render/motion_pose.hpp"

#include "base/hash.hpp"

namespace tintype {
namespace {

glm::dmat4 matrix_of_copy(const Part& part, std::size_t copy) {
    return part.instances ? part.transform * glm::dmat4((*part.instances)[copy].transform) : part.transform;
}

MeshPtr recolored(const Mesh& original, const std::function<glm::vec3(std::size_t vertex)>& color_of) {
    Mesh mesh = original;
    mesh.colors.resize(mesh.positions.size(), glm::vec4(1));
    for (std::size_t i = 0; i < mesh.colors.size(); ++i) mesh.colors[i] = {color_of(i), mesh.colors[i].a};
    mesh.key += content_hash({reinterpret_cast<const char*>(mesh.colors.data()), std::span(mesh.colors).size_bytes()});
    return std::make_shared<Mesh>(std::move(mesh));
}

void add_moving_part(Part part, const Part& from, const Part& to, std::vector<Part>& parts) {
    constexpr std::size_t most_copies = 1000, most_vertices = 2'000'000;
    const auto movement = [&](std::size_t copy, std::size_t vertex) {
        return glm::vec3(transformed(matrix_of_copy(to, copy), to.mesh->positions[vertex]) -
                         transformed(matrix_of_copy(from, copy), from.mesh->positions[vertex]));
    };
    if (part.instances &&
        (part.copy_count() > most_copies || part.copy_count() * part.mesh->positions.size() > most_vertices)) {
        // Each of so many copies moves as one of its vertices does.
        std::vector<Instance> instances = *part.instances;
        for (std::size_t copy = 0; copy < instances.size(); ++copy)
            instances[copy].color = {movement(copy, 0), instances[copy].color.a};
        part.instances = std::make_shared<std::vector<Instance>>(std::move(instances));
        part.mesh = recolored(*part.mesh, [](std::size_t) { return glm::vec3(1); });
        parts.push_back(std::move(part));
        return;
    }
    for (std::size_t copy = 0; copy < part.copy_count(); ++copy) {
        Part& single = parts.emplace_back(part);
        single.instances = nullptr;
        single.transform = matrix_of_copy(part, copy);
        single.mesh = recolored(*part.mesh, [&](std::size_t vertex) { return movement(copy, vertex); });
    }
}

}  // namespace

Pose motion_as_color(const Pose& now, const Pose& earlier, const Pose& later) {
    static const Object plain_object;
    Pose pose{now.scene, now.time, {}, now.lights, {}, now.bounds};
    for (std::size_t i = 0; i < now.parts.size(); ++i) {
        Part part = now.parts[i];
        const auto matching = [&](const Pose& other) -> const Part& {
            const bool matches = other.parts.size() == now.parts.size() &&
                                 other.parts[i].copy_count() == part.copy_count() &&
                                 other.parts[i].mesh->positions.size() == part.mesh->positions.size();
            return (matches ? other : now).parts[i];
        };
        // A user's program would write its own colour.
        if (part.material->as<GlslMaterial>() != nullptr)
            part.material =
                std::make_shared<Material>(Material{.type = Unlit{}, .double_sided = part.material->double_sided});
        part.object = &plain_object;
        if (!part.mesh->positions.empty()) add_moving_part(part, matching(earlier), matching(later), pose.parts);
    }
    return pose;
}

}  // namespace tintype
