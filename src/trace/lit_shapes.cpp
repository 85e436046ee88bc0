#include "trace/lit_shapes.hpp"

namespace tintype::trace {
namespace {

std::vector<glm::vec3> lamp_positions(const LightingSettings& settings) {
    std::vector<glm::vec3> positions;
    for (const tintype::Light& light : settings.lights)
        if (!light.is_ambient() && light.emitter().position)
            positions.emplace_back(*light.emitter().position - settings.origin);
    return positions;
}

}  // namespace

LitShapes::LitShapes(std::vector<Shape> shapes, BvhCache& cache, const LightingSettings& lights,
                     const PathSettings& paths)
    : scene(std::move(shapes), cache, lights.eye, lamp_positions(lights)), lighting(scene, lights), settings(paths) {
    if (settings.bounces > 0 && settings.photons > 0) caustics = PhotonMap(trace_photons(*this));
}

bool LitShapes::needs_paths() const {
    return lighting.transport != Transport::direct ||
           max_component(lighting.environment.scale + lighting.ambient) > 0 ||
           !std::ranges::all_of(lighting.groups, &Lighting::Group::is_exact);
}

}  // namespace tintype::trace
