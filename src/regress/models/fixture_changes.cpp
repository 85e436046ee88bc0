#include "regress/models/fixture_changes.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

struct Fixture {
    std::string label;
    bool is_light;
    std::size_t kind;
    glm::dvec3 position, direction;
    NodeError error;
    std::vector<double> values{};
};

std::vector<Fixture> fixtures_of(const PosedScene& scene) {
    const Model& model = scene.side().model;
    std::vector<Fixture> fixtures;
    for (const std::size_t index : model.depth_first_order(model.scenes[model.default_scene].roots)) {
        const Node& node = model.nodes[index];
        if (!node.light && !node.camera) continue;
        const glm::dmat4 matrix = scene.node_matrix(index);
        const glm::dvec3 position = matrix[3], direction = normalize_or(-matrix[2], glm::vec3(0));
        const auto label = [&](const char* noun, const std::string& own) {
            const std::string& name = own.empty() ? node.name : own;
            return name.empty() ? fmt::format("the {} of node {}", noun, index) : fmt::format("{} {}", noun, name);
        };
        if (node.camera) {
            const ModelCamera& camera = scene.pose().camera(*node.camera);
            fixtures.push_back({label("camera", camera.name), false, camera.camera.type.index(), position, direction,
                                scene.error_of(index)});
        }
        if (const std::optional<Light> light = scene.pose().light(index)) {
            const Emitter emitter = light->emitter();
            const glm::dvec3 radiance = light->radiance();
            const auto* spot = std::get_if<SpotLight>(&light->type);
            fixtures.push_back({label("light", light->name),
                                true,
                                light->type.index(),
                                emitter.position ? position : glm::dvec3(0),
                                emitter.direction ? direction : glm::dvec3(0),
                                scene.error_of(index),
                                {radiance.r, radiance.g, radiance.b, emitter.range.value_or(0),
                                 emitter.cone_angle.value_or(0), spot != nullptr ? spot->inner_angle : 0}});
        }
    }
    return fixtures;
}

bool is_from_blender(const PosedScene& scene) {
    return std::ranges::any_of(scene.side().steps, [](const auto& entry) { return entry.second.is_from_blender; });
}

}  // namespace

bool has_left_out_cameras(const PosedScene& before, const PosedScene& after) {
    return !before.side().model.cameras.empty() && after.side().model.cameras.empty() && is_from_blender(after) &&
           after.side().model.generator != before.side().model.generator;
}

std::vector<std::string> fixture_changes(const PosedScene& before, const PosedScene& after, Leniency& leniency) {
    constexpr double noise = 1e-4;  // Editors convert these to other units and to Euler angles, and back.
    const double size = before.side().size;
    const auto is_alike = [&](const Fixture& a, const Fixture& b) {
        return a.is_light == b.is_light && a.kind == b.kind &&
               leniency.allows(glm::distance(a.position, b.position),
                               {noise * (size + glm::length(a.position)), a.error.shift + b.error.shift,
                                tolerance_unit::share * size}) &&
               leniency.allows(glm::distance(a.direction, b.direction),
                               {noise, a.error.turn + b.error.turn, tolerance_unit::angle}) &&
               std::ranges::equal(a.values, b.values, [&](double x, double y) {
                   return leniency.allows(std::abs(x - y),
                                          {noise * std::abs(x), 0, tolerance_unit::level * std::abs(x)});
               });
    };
    std::vector<std::string> changes;
    std::vector<Fixture> unmatched = fixtures_of(after), old_unmatched;
    for (const Fixture& old : fixtures_of(before)) {
        if (!old.is_light && has_left_out_cameras(before, after)) continue;
        const auto twin = std::ranges::find_if(unmatched, [&](const Fixture& now) { return is_alike(old, now); });
        if (twin != unmatched.end())
            unmatched.erase(twin);
        else
            old_unmatched.push_back(old);
    }
    for (const Fixture& old : old_unmatched) {
        const auto other = std::ranges::find(unmatched, old.is_light, &Fixture::is_light);
        changes.push_back(old.label + (other == unmatched.end() ? " is lost" : " has moved or changed"));
        if (other != unmatched.end()) unmatched.erase(other);
    }
    for (const Fixture& now : unmatched)
        if (now.is_light) changes.push_back(now.label + " is added");
    return changes;
}

}  // namespace tintype
