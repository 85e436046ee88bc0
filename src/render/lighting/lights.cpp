#include "render/lighting/lights.hpp"

#include "render/table_texture.hpp"
#include "world/bounds.hpp"

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

// Four for each light: see incident_at() for their meanings.
std::vector<glm::vec4> light_records(std::span<const LightInstance> lights, glm::dvec3 origin) {
    std::vector<glm::vec4> records;
    for (const LightInstance& instance : lights) {
        const Light& light = instance.light;
        const PointLight* point = light.positioned();
        const double range = point != nullptr && point->range ? std::min(1 / (*point->range * *point->range), 1e30) : 0;
        glm::dvec4 cone(0, 0, 0, 1);
        if (const auto* spot = std::get_if<SpotLight>(&light.type)) {
            const double outer = std::cos(glm::radians(spot->outer_angle));
            cone = glm::dvec4(-glm::normalize(spot->direction), -outer) /
                   std::max(std::cos(glm::radians(spot->inner_angle)) - outer, 1e-5);
        }
        const double highlight_size = instance.is_sun ? glm::radians(light.size) / 4 : 0;
        records.insert(
            records.end(),
            {instance.homogeneous_position() - glm::dvec4(origin, 0) * instance.homogeneous_position().w,
             glm::vec4(light.radiance(), range), cone,
             glm::vec4(instance.shadow_records, highlight_size, instance.is_sun && instance.shadow_records.x < 0)});
    }
    return records;
}

void add_light_grid(ShaderOptions& options, std::span<const LightInstance> lights, glm::dvec3 origin) {
    std::vector<double> ranges;
    Bounds reach;
    for (const LightInstance& instance : lights) {
        const PointLight& point = *instance.light.positioned();
        reach.add(Bounds{point.position, point.position}.padded(ranges.emplace_back(*point.range)));
    }
    // Cells a quarter of a typical range wide, unless there would be too many of them or of their entries.
    std::ranges::sort(ranges);
    double side = ranges[ranges.size() / 2] / 4;
    const auto cells_in = [&](glm::dvec3 size) { return glm::max(glm::ceil(size / side), 1.0); };
    const auto volume = [&](glm::dvec3 size) { return cells_in(size).x * cells_in(size).y * cells_in(size).z; };
    const auto entries = [&] {
        return std::transform_reduce(ranges.begin(), ranges.end(), 0.0, std::plus(),
                                     [&](double range) { return volume(glm::dvec3(2 * range)); });
    };
    while (volume(reach.size()) > 1 << 19 || entries() > 1 << 21) side *= 1.25;
    const glm::ivec3 size = cells_in(reach.size());

    const auto for_each_entry = [&](const auto& visit) {
        for (std::uint32_t i = 0; i < lights.size(); ++i) {
            const glm::dvec3 centre = (lights[i].light.positioned()->position - reach.low) / side;
            const double radius = *lights[i].light.positioned()->range / side;
            const glm::ivec3 low = glm::max(glm::ivec3(centre - radius), 0),
                             high = glm::min(glm::ivec3(centre + radius), size - 1);
            for (glm::ivec3 cell = low; cell.z <= high.z; ++cell.z)
                for (cell.y = low.y; cell.y <= high.y; ++cell.y)
                    for (cell.x = low.x; cell.x <= high.x; ++cell.x)
                        if (glm::distance(centre, glm::clamp(centre, glm::dvec3(cell), glm::dvec3(cell + 1))) < radius)
                            visit(cell.x + size.x * (cell.y + size.y * cell.z), i);
        }
    };
    std::vector<std::uint32_t> grid(size.x * size.y * size.z + 1);
    for_each_entry([&](int cell, std::uint32_t) { ++grid[cell]; });
    std::exclusive_scan(grid.begin(), grid.end(), grid.begin(), std::uint32_t(grid.size()));
    std::vector<std::uint32_t> ends = grid;
    grid.resize(grid.back());
    for_each_entry([&](int cell, std::uint32_t light) { grid[ends[cell]++] = light; });

    options.define("LIGHT_GRID")
        .define_if(std::ranges::any_of(lights,
                                       [](const LightInstance& instance) {
                                           return std::holds_alternative<SpotLight>(instance.light.type);
                                       }),
                   "RANGED_SPOTS")
        .set("u_ranged_lights", table_texture(gl::Format::rgba32f, light_records(lights, origin)), exact_texels)
        .set("u_light_grid", table_texture(gl::Format::r32f, std::vector<float>(grid.begin(), grid.end())),
             exact_texels)
        .set("u_grid_corner", reach.low - origin)
        .set("u_grid_scale", glm::dvec3(1 / side))
        .set("u_grid_size", size);
}

}  // namespace

glm::dvec4 LightInstance::homogeneous_position() const {
    if (const PointLight* point = light.positioned()) return {point->position, 1};
    return {-glm::normalize(std::get<DirectionalLight>(light.type).direction), 0};
}

void add_lights(ShaderOptions& options, std::vector<LightInstance> lights, glm::dvec3 origin) {
    constexpr int most_unrolled = 4;
    const auto plain = std::stable_partition(
        lights.begin(), lights.end(), [](const LightInstance& instance) { return instance.shadow_records.x >= 0; });
    auto ranged = std::stable_partition(plain, lights.end(), std::not_fn(&LightInstance::has_range));
    if (lights.end() - ranged > 2 * most_unrolled)
        add_light_grid(options, {ranged, lights.end()}, origin);
    else
        ranged = lights.end();

    const glm::ivec2 counts(ranged - lights.begin(), plain - lights.begin());
    const std::vector<glm::vec4> records = light_records({lights.begin(), ranged}, origin);
    // Each unrolled shadow is long to compile.
    if (counts.x <= most_unrolled && counts.y <= 1)
        options.define("LIGHT_COUNT", counts.x).define("SHADOWED_COUNT", counts.y).set("u_lights", records);
    else
        options.set("u_light_counts", counts)
            .set("u_lights", table_texture(gl::Format::rgba32f, records), exact_texels);
}

}  // namespace tintype
