#include "render/bake/lightmap_baker.hpp"

#include "base/limits.hpp"
#include "base/sampling.hpp"
#include "base/vectors.hpp"
#include "render/bake/texel_light.hpp"
#include "render/core/tiles.hpp"
#include "render/rays/ray_scene.hpp"
#include "trace/denoiser.hpp"
#include "world/mesh/lightmap_layout.hpp"
#include "world/mesh/scatter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace tintype {
namespace {

// Dilates the charts: each texel outside them takes the mean of its neighbours, so that filtering finds no dark seam.
void fill_gaps(ImageF& image) {
    std::vector<glm::ivec2> gaps;
    Raster<std::uint8_t> is_listed(image.width(), image.height(), 0);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            glm::vec4& texel = image.at(x, y);
            if (texel.a > 0)
                texel = glm::max(texel, 0.0F);
            else
                gaps.emplace_back(x, y);
        }
    }
    const auto for_each_neighbour = [&](glm::ivec2 texel, const auto& visit) {
        for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, 1), glm::ivec2(0, -1)})
            if (const glm::ivec2 at = texel + step; at == glm::clamp(at, glm::ivec2(0), image.size() - 1)) visit(at);
    };
    // Only the neighbours of one ring can be in the next.
    for (int ring = 0; ring < std::max(image.width() / 48, 4); ++ring) {
        std::vector<std::pair<glm::ivec2, glm::vec4>> filled;
        for (const glm::ivec2 gap : std::exchange(gaps, {})) {
            glm::vec4 sum(0);
            for_each_neighbour(gap, [&](glm::ivec2 at) { sum += image.at(at.x, at.y); });
            if (sum.a > 0) filled.emplace_back(gap, sum / sum.a);
        }
        for (const auto& [gap, texel] : filled) image.at(gap.x, gap.y) = texel;
        for (const auto& [gap, texel] : filled)
            for_each_neighbour(gap, [&](glm::ivec2 at) {
                if (image.at(at.x, at.y).a == 0 && std::exchange(is_listed.at(at.x, at.y), 1) == 0) gaps.push_back(at);
            });
    }
    for (glm::vec4& texel : image.pixels()) texel.a = 1;
}

// Throws bad input if they are too large together.
std::vector<int> lightmap_sides(const SceneSnapshot& snapshot, const std::vector<LightmapGroup>& groups,
                                int largest_side) {
    std::vector<double> areas;
    for (const LightmapGroup& group : groups) {
        double& area = areas.emplace_back(1e-300);
        for (const std::size_t index : group)
            area += surface_area(*snapshot.instances[index].mesh, snapshot.instances[index].transform);
    }
    // Small objects get twice the texel density of the largest: they are seen from closer, and their charts pack worse.
    const double largest = areas.empty() ? 1 : std::ranges::max(areas);
    std::vector<int> sides;
    std::int64_t texels = 0;
    for (const double area : areas) {
        const std::int64_t side = sides.emplace_back(
            std::clamp(int(2 * largest_side * std::sqrt(area / largest)), std::min(96, largest_side), largest_side));
        texels += side * side;
    }
    if (texels > limits::lightmap_texels)
        snapshot.scene->location.fail(
            fmt::format("the lightmaps need {} texels, past the limit of {}", texels, limits::lightmap_texels),
            "lower their resolution, or bake fewer objects");
    return sides;
}

class LightmapBaker {
public:
    LightmapBaker(const LightingResources& resources, const RenderScene& render_scene,
                  const std::vector<LightmapGroup>& groups, int largest_side)
        : resources_(resources), render_scene_(render_scene),
          sides_(lightmap_sides(render_scene.snapshot, groups, largest_side)) {
        std::map<std::size_t, const Drawable*> surfaces;  // By their instance's index.
        for (const Drawable* drawable : render_scene.select(&Drawable::has_faces))
            surfaces[drawable->number - 1] = drawable;
        for (const LightmapGroup& group : groups) {
            const auto meshes =
                vector_of(group, [&](std::size_t index) { return render_scene.snapshot.instances[index].mesh.get(); });
            const std::vector<glm::vec4> cells = lightmap_atlas_cells(meshes);
            members_.emplace_back();
            for (std::size_t i = 0; i < group.size(); ++i)
                if (surfaces.contains(group[i])) members_.back().emplace_back(surfaces[group[i]], cells[i]);
        }
    }

    ImageF bake(std::size_t group, const trace::LitShapes& rays, std::optional<int> paths) const {
        const glm::ivec2 size(sides_[group]);
        ImageF light(size.x, size.y);
        for (const Tile& tile : split_into_tiles(size, trace::denoiser_reach, traced_tile_side(size)))
            copy_kept(bake_region(group, tile.drawn, rays, paths), tile, light, {0, 0});
        fill_gaps(light);
        return light;
    }

    double texels() const { return std::inner_product(sides_.begin(), sides_.end(), sides_.begin(), 0.0); }

private:
    ImageF bake_region(std::size_t group, Rect region, const trace::LitShapes& rays, std::optional<int> paths) const {
        const glm::ivec2 whole(sides_[group]);
        const trace::FilmSettings settings{.corner = {region.x, region.y},
                                           .paths = paths,
                                           .seed = std::uint32_t(render_scene_.scene().seed),
                                           .keep_alive = resources_.gpu.keep_alive};
        const trace::Lesson lesson = trace::plan_lesson(whole, 1.0 * whole.x * whole.y, settings);
        std::optional<TexelPoints> small;
        if (rays.settings.bounces > 0) small = draw_texels(group, lesson.size.x, {0, 0, lesson.size.x, lesson.size.y});
        return trace_texels(draw_texels(group, whole.x, region), settings, rays, small ? &*small : nullptr,
                            lesson.paths);
    }

    // A region of a map that is `side` texels wide. A texel whose centre no chart covers takes a point beside that.
    TexelPoints draw_texels(std::size_t group, double side, Rect region) const {
        RenderContext& gpu = resources_.gpu;
        const glm::ivec2 size(region.width, region.height);
        const gl::Target target{
            .colors = {gpu.scratch({.size = size}), gpu.scratch({.size = size}), gpu.scratch({.size = size})},
            .depth = gpu.scratch({.size = size, .format = gl::Format::depth32f})};
        gpu.device().clear(target, {.color = glm::vec4(0), .depth = 1});
        const View view(render_scene_.view_settings({}, size), render_scene_.globals);
        const glm::dvec2 to_clip = 2.0 / glm::dvec2(size);
        std::vector<glm::dvec2> offsets = pixel_sample_offsets(4, 0);
        offsets.insert(offsets.begin(), glm::dvec2(0));
        for (const glm::dvec2 offset : offsets) {
            const glm::dvec2 corner = glm::dvec2(region.x, region.y) + offset;
            for (const auto& [drawable, cell] : members_[group]) {
                ShaderOptions options;
                options.set("u_lightmap_cell",
                            glm::dvec4(glm::dvec2(cell.x, cell.y) * side * to_clip,
                                       (glm::dvec2(cell.z, cell.w) * side - corner) * to_clip - 1.0));
                drawable->draw(gpu, {Output::lightmap,
                                     view,
                                     target,
                                     {gl::Compare::less, true},
                                     {&options},
                                     gl::Blend::none,
                                     gl::Cull::none});
            }
        }
        TexelPoints texels{.slack = float(16 * position_error(render_scene_))};
        for (std::size_t i = 0; ImageF * plane : {&texels.positions, &texels.normals, &texels.faces})
            target.colors[i++].download((*plane = {size.x, size.y}).data());
        return texels;
    }

    LightingResources resources_;
    const RenderScene& render_scene_;
    std::vector<std::vector<std::pair<const Drawable*, glm::vec4>>> members_;  // Of each group, with their atlas cells.
    std::vector<int> sides_;
};

}  // namespace

std::vector<ImageF> bake_lightmaps(const LightingResources& resources, const SceneSnapshot& snapshot,
                                   const Viewpoint& camera, const PassOutputs& outputs, const BakePlan& plan) {
    const auto& [settings, groups] = plan;
    if (groups.empty()) return {};
    const auto scene =
        build_scene(resources, snapshot, camera, snapshot.scene->image.height, outputs, {.for_baking = true});
    const LightmapBaker baker(resources, *scene, groups, settings.resolution.value_or(1024));
    std::vector<ImageF> lightmaps;
    RaySettings ray_settings{trace::Transport::direct, settings.lights, settings.environment};
    for (Light& light : ray_settings.lights) light.shadow = ShadowKind::traced;
    if (settings.bounces) {
        ray_settings.transport = trace::Transport::all;
        ray_settings.paths = {snapshot.scene->trace.value_or(TraceSettings{}).bounces, photons_for(baker.texels())};
    }
    const auto rays = shapes_for_rays(resources, *scene, ray_settings);
    while (lightmaps.size() < groups.size()) lightmaps.push_back(baker.bake(lightmaps.size(), *rays, settings.paths));
    return lightmaps;
}

BakePlan plan_baked_lights(const SceneSnapshot& snapshot) {
    BakePlan plan{.settings = {.bounces = false}};
    auto& [settings, groups] = plan;
    std::ranges::copy_if(snapshot.lights, std::back_inserter(settings.lights), is_baked);
    if (settings.lights.empty()) return plan;
    for (const Light& light : settings.lights)
        settings.resolution = std::max(settings.resolution, light.shadow_resolution);
    if (!settings.resolution) settings.resolution = std::clamp(2 * snapshot.scene->image.height, 512, 1024);
    for (std::size_t i = 0; i < snapshot.instances.size(); ++i)
        if (takes_lightmap(snapshot.instances[i])) groups.push_back({i});
    lightmap_sides(snapshot, groups, *settings.resolution);
    return plan;
}

SceneLightmaps bake_scene_lights(const LightingResources& resources, const SceneSnapshot& snapshot,
                                 const Viewpoint& camera, const PassOutputs& outputs) {
    const BakePlan plan = plan_baked_lights(snapshot);
    const std::vector<ImageF> images = bake_lightmaps(resources, snapshot, camera, outputs, plan);
    SceneLightmaps lightmaps{std::vector<gl::Texture>(snapshot.instances.size())};
    for (std::size_t i = 0; i < images.size(); ++i)
        lightmaps.baked[plan.groups[i][0]] = gl::Texture({.size = images[i].size()}, images[i].data());
    return lightmaps;
}

}  // namespace tintype
