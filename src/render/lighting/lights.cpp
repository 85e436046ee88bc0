#include "render/lighting/lights.hpp"

#include "base/overloaded.hpp"
#include "base/sampling.hpp"
#include "render/core/table_texture.hpp"
#include "world/mesh/bounds.hpp"
#include "world/viewpoint.hpp"

#include <glm/gtc/constants.hpp>

#include <algorithm>
#include <numeric>

namespace tintype {
namespace {

// Four vectors for each light, which are the parameters of sample_light() in shaders/lighting/lights.glsl.
std::vector<glm::vec4> light_records(std::span<const LightInstance> lights, glm::dvec3 origin) {
    std::vector<glm::vec4> records;
    for (const LightInstance& instance : lights) {
        const Light& light = instance.light;
        const Emitter emitter = light.emitter();
        const glm::dvec4 position = emitter.homogeneous_position();
        const double highlight_size = instance.is_sun ? glm::radians(emitter.size) / 4 : 0;
        records.insert(records.end(), {position - glm::dvec4(origin, 0) * position.w,
                                       glm::vec4(light.radiance(), emitter.inverse_square_range()), light.cone(),
                                       glm::vec4(instance.shadow_records, highlight_size, instance.is_sun)});
    }
    return records;
}

// The parameters of area_light() in the same file. Each cell of a light costs as much as a whole point light.
void add_area_lights(ShaderOptions& options, std::span<const LightInstance> lights, glm::dvec3 origin) {
    std::vector<glm::vec4> records;
    for (const LightInstance& instance : lights) {
        const auto& area = std::get<AreaLight>(instance.light.type);
        const glm::dmat2x3 edges = area.edges();
        const glm::dvec3 corner = area.position - instance.shadow_offset - origin - (edges[0] + edges[1]) / 2.0;
        records.insert(records.end(),
                       {glm::vec4(corner, instance.shadow_records.x), glm::vec4(edges[0], instance.shadow_records.y),
                        glm::vec4(edges[1], 0), glm::vec4(instance.light.radiance() / (area.size.x * area.size.y), 0)});
    }
    options.define("AREA_LIGHTS", lights.size() <= 16    ? 4
                                  : lights.size() <= 256 ? 2
                                                         : 1)
        .set("u_area_light_count", lights.size())
        .set("u_area_lights", table_texture(gl::Format::rgba32f, records), nearest_clamp);
}

// Clustered lighting in world space: each cell of a grid lists the lights whose range reaches it.
void add_light_grid(ShaderOptions& options, std::span<const LightInstance> lights, glm::dvec3 origin) {
    std::vector<double> ranges;
    Bounds reach;
    for (const LightInstance& instance : lights) {
        const Emitter emitter = instance.light.emitter();
        reach.add(Bounds{*emitter.position, *emitter.position}.padded(ranges.emplace_back(*emitter.range)));
    }
    // A cell is a quarter of the median range wide, or wider if there would be too many cells or entries.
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
            const Emitter emitter = lights[i].light.emitter();
            const glm::dvec3 centre = (*emitter.position - reach.low) / side;
            const double radius = *emitter.range / side;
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
        .define_if(
            std::ranges::any_of(
                lights, [](const LightInstance& instance) { return instance.light.emitter().cone_angle.has_value(); }),
            "RANGED_SPOTS")
        .set("u_ranged_lights", table_texture(gl::Format::rgba32f, light_records(lights, origin)), nearest_clamp)
        .set("u_light_grid", table_texture(gl::Format::r32f, std::vector<float>(grid.begin(), grid.end())),
             nearest_clamp)
        .set("u_grid_corner", reach.low - origin)
        .set("u_grid_scale", glm::dvec3(1 / side))
        .set("u_grid_size", size);
}

}  // namespace

void LightInstance::jitter(glm::dvec2 point, glm::dvec3 subject) {
    const glm::dvec4 position = homogeneous_position();
    const glm::dvec3 toward = subject * position.w - glm::dvec3(position);
    const glm::dmat4 frame = looking_along({}, toward == glm::dvec3(0) ? glm::dvec3(0, -1, 0) : toward, {0, 1, 0});
    const glm::dvec3 offset = frame * glm::dvec4(point, 0, 0);
    const double radius = light.emitter().size / 2;
    std::visit(
        Overloaded{[](AmbientLight&) {},
                   [&](DirectionalLight& sun) { sun.direction = toward + offset * std::tan(glm::radians(radius)); },
                   [&](PointLight& lamp) { lamp.position += offset * radius; },
                   [&](SpotLight& spot) { spot.position += offset * radius; },
                   [&](AreaLight& area) {
                       // The concentric map of Shirley and Chiu, 1997, from the disc back to the square.
                       const double wide = std::max(std::abs(point.x), std::abs(point.y)), r = glm::length(point);
                       const glm::dvec2 turn = glm::atan(point / std::max(wide, 1e-30)) / glm::quarter_pi<double>();
                       shadow_offset = area.edges() * (turn * r / 2.0);
                       area.position += shadow_offset;
                   }},
        light.type);
}

void jitter_lights(std::vector<LightInstance>& lights, const Sample& sample, glm::dvec3 subject) {
    for (std::size_t i = 0; i < lights.size(); ++i)
        if (lights[i].has_soft_shadow())
            lights[i].jitter(disc_sample(sample.index, sample.count, 2 + int(i % 16)), subject);
}

bool is_baked(const Light& light) {
    return light.shadow == ShadowKind::baked || (light.is_ambient() && light.shadow == ShadowKind::best);
}

void add_lights(ShaderOptions& options, std::vector<LightInstance> lights, glm::dvec3 origin) {
    const auto areas = std::stable_partition(lights.begin(), lights.end(), [](const LightInstance& instance) {
        return !std::holds_alternative<AreaLight>(instance.light.type);
    });
    if (areas != lights.end()) add_area_lights(options, {areas, lights.end()}, origin);
    lights.erase(areas, lights.end());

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
    // Few lights go into uniforms, and their loop is unrolled. Only one may have a shadow, which is slow to compile.
    if (counts.x <= most_unrolled && counts.y <= 1)
        options.define("LIGHT_COUNT", counts.x).define("SHADOWED_COUNT", counts.y).set("u_lights", records);
    else
        options.set("u_light_counts", counts)
            .set("u_lights", table_texture(gl::Format::rgba32f, records), nearest_clamp);
}

}  // namespace tintype
