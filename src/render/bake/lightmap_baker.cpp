#include "render/bake/lightmap_baker.hpp"

#include "base/limits.hpp"
#include "world/mesh/lightmap_layout.hpp"
#include "world/mesh/scatter.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tintype {
namespace {

// Dilates the charts: each texel outside them takes the mean of its neighbours, so that filtering finds no dark seam.
void fill_gaps(ImageF& image) {
    std::vector<glm::ivec2> gaps;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            glm::vec4& texel = image.at(x, y);
            if (texel.a > 0)
                texel = glm::max(texel / texel.a, 0.0F);
            else
                gaps.emplace_back(x, y);
        }
    }
    for (int ring = 0; ring < std::max(image.width() / 48, 4); ++ring) {
        std::vector<std::pair<glm::ivec2, glm::vec4>> filled;
        std::erase_if(gaps, [&](glm::ivec2 gap) {
            glm::vec4 sum(0);
            for (const glm::ivec2 step : {glm::ivec2(1, 0), glm::ivec2(-1, 0), glm::ivec2(0, 1), glm::ivec2(0, -1)})
                if (const glm::ivec2 at = gap + step; at == glm::clamp(at, glm::ivec2(0), image.size() - 1))
                    sum += image.at(at.x, at.y);
            if (sum.a > 0) filled.emplace_back(gap, sum / sum.a);
            return sum.a > 0;
        });
        for (const auto& [gap, texel] : filled) image.at(gap.x, gap.y) = texel;
    }
    for (glm::vec4& texel : image.pixels()) texel.a = 1;
}

class LightmapBaker {
public:
    LightmapBaker(const LightingResources& resources, const RenderScene& render_scene,
                  const std::vector<LightmapGroup>& groups, int largest_side)
        : resources_(resources), render_scene_(render_scene) {
        std::vector<double> areas;
        for (const LightmapGroup& group : groups) {
            std::vector<const Mesh*> meshes;
            double& area = areas.emplace_back(1e-300);
            for (const std::size_t index : group) {
                const MeshInstance& instance = render_scene.snapshot.instances[index];
                meshes.push_back(instance.mesh.get());
                area += surface_area(*instance.mesh, instance.transform);
            }
            const std::vector<glm::vec4> cells = lightmap_atlas_cells(meshes);
            for (std::size_t i = 0; i < group.size(); ++i) cells_[int(group[i]) + 1] = {areas.size() - 1, cells[i]};
        }
        // Small objects get twice the texel density of the largest: they are seen from closer, and their charts pack
        // worse.
        const double largest = areas.empty() ? 1 : std::ranges::max(areas);
        for (const double area : areas)
            sides_.push_back(std::clamp(int(2 * largest_side * std::sqrt(area / largest)), std::min(96, largest_side),
                                        largest_side));
        std::int64_t texels = 0;
        for (const int side : sides_) texels += std::int64_t{side} * side;
        if (texels > limits::lightmap_texels)
            throw bad_input(render_scene.scene().location.error(
                fmt::format("the lightmaps need {} texels, past the limit of {}", texels, limits::lightmap_texels),
                "lower their resolution, or bake fewer objects"));
        if (resources.gpu.device().is_dry_run) std::ranges::fill(sides_, 1);
    }

    // Bakes one set of lights, and adds it to `sums`.
    void add_light(LightingSettings settings, std::vector<ImageF>& sums) {
        const ViewSettings nominal = render_scene_.view_settings({}, glm::ivec2(std::ranges::max(sides_)));
        settings.scope = {nominal, true, true};
        SceneLighting lighting(resources_, render_scene_, settings);
        const int count = lighting.varies() ? settings.samples : 1;
        std::vector<gl::Target> targets;
        for (const int side : sides_)
            resources_.gpu.device().clear(
                targets.emplace_back(gl::Target{.colors = {gl::Texture({.size = {side, side}})}}),
                {.color = glm::vec4(0)});
        for (int i = 0; i < count; ++i) {
            ViewSettings sampled = nominal;
            sampled.sample = {i, count};
            lighting.prepare(sampled.sample);
            draw_all(lighting, View(sampled, render_scene_.globals), targets);
            resources_.gpu.keep_alive();
        }
        for (std::size_t i = 0; i < targets.size(); ++i) {
            ImageF light(sides_[i], sides_[i]);
            resources_.gpu.device().read(targets[i], 0, sides_[i], light.data());
            fill_gaps(light);
            if (sums.size() == i) sums.emplace_back(sides_[i], sides_[i], glm::vec4(0, 0, 0, 1));
            for (std::size_t k = 0; k < light.count(); ++k)
                sums[i].data()[k] += glm::vec4(glm::vec3(light.data()[k]), 0);
        }
    }

private:
    void draw_all(const SceneLighting& lighting, const View& view, const std::vector<gl::Target>& targets) {
        for (const auto& drawable : render_scene_.drawables) {
            const auto entry = cells_.find(drawable->number);
            if (entry == cells_.end() || !drawable->has_faces) continue;
            const auto& [group, cell] = entry->second;
            ShaderOptions options;
            Pass pass{Output::lightmap,          view,           targets[group], {},
                      lighting.shader_options(), gl::Blend::add, gl::Cull::none};
            pass.options.push_back(&options.set("u_lightmap_cell", 2.0F * cell - glm::vec4(0, 0, 1, 1)));
            drawable->draw(resources_.gpu, pass);
        }
    }

    LightingResources resources_;
    const RenderScene& render_scene_;
    std::map<int, std::pair<std::size_t, glm::vec4>> cells_;  // By instance number: its group and its atlas cell.
    std::vector<int> sides_;
};

}  // namespace

std::vector<ImageF> bake_lightmaps(const LightingResources& resources, const RenderScene& render_scene,
                                   const std::vector<LightmapGroup>& groups, const BakeSettings& settings) {
    if (groups.empty()) return {};
    LightingSettings direct{.environment = settings.environment, .samples = settings.samples};
    if (direct.environment) direct.environment->shadows = true;
    glm::dvec3 ambient(0);
    for (Light light : settings.lights) {
        light.shadow = ShadowKind::map;
        light.shadow_resolution.reset();
        if (light.is_ambient())
            ambient += light.radiance();
        else
            direct.lights.push_back(light);
    }
    LightmapBaker baker(resources, render_scene, groups, settings.resolution.value_or(1024));
    std::vector<ImageF> sums;
    baker.add_light(direct, sums);
    // Ambient light with occlusion is baked as a uniform environment that casts shadows.
    if (ambient != glm::dvec3(0))
        baker.add_light({.environment = Environment{.color = ambient, .shadows = true}, .samples = settings.samples},
                        sums);
    return sums;
}

SceneLightmaps bake_scene_lights(SceneBuilder& builder, const LightingResources& resources,
                                 const SceneSnapshot& snapshot, const Viewpoint& camera) {
    BakeSettings settings{.samples = std::max(builder.image().samples, 48)};
    std::ranges::copy_if(snapshot.lights, std::back_inserter(settings.lights), is_baked);
    if (settings.lights.empty()) return {};
    for (const Light& light : settings.lights)
        settings.resolution = std::max(settings.resolution, light.shadow_resolution);
    if (!settings.resolution) settings.resolution = std::clamp(2 * snapshot.scene->image.height, 512, 1024);

    std::vector<LightmapGroup> groups;
    for (std::size_t i = 0; i < snapshot.instances.size(); ++i)
        if (takes_lightmap(snapshot.instances[i])) groups.push_back({i});
    const auto render_scene = builder.build(snapshot, camera, builder.image().height, {.for_baking = true});
    const std::vector<ImageF> images = bake_lightmaps(resources, *render_scene, groups, settings);
    SceneLightmaps lightmaps{std::vector<gl::Texture>(snapshot.instances.size())};
    for (std::size_t i = 0; i < groups.size(); ++i)
        lightmaps.baked[groups[i][0]] = gl::Texture({.size = images[i].size()}, images[i].data());
    return lightmaps;
}

}  // namespace tintype
