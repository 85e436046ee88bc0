#include "render/rays/ray_scene.hpp"

#include "base/limits.hpp"
#include "base/vectors.hpp"
#include "render/materials/material_shader.hpp"
#include "render/rays/ray_maps.hpp"
#include "render/rays/shader_shapes.hpp"

namespace tintype {
namespace {

// Rays do not cull, so each of two faces that lie back to back is moved a little to its own side.
MeshPtr lifted(const Mesh& mesh) {
    Mesh result = mesh;
    add_flat_normals(result);
    const auto gap = float(2e-5 * (mesh.bounds.diagonal() + glm::length(mesh.bounds.centre())));
    for (std::size_t i = 0; i < result.positions.size(); ++i) {
        result.positions[i] += result.normals[i] * gap;
        if (!mesh.normals.empty()) result.normals[i] = mesh.normals[mesh.vertex_at(i)];
    }
    result.key += "+lifted";
    result.compute_bounds();
    return std::make_shared<const Mesh>(std::move(result));
}

class ShapeBuilder {
public:
    ShapeBuilder(const LightingResources& resources, const RenderScene& render_scene)
        : resources_(resources), render_scene_(render_scene), maps_(resources, render_scene.outputs) {
        // All views together have about this many texels.
        constexpr double view_texels = 2e6;
        const std::size_t count =
            render_scene.select([](const Drawable& one) { return one.for_rays.has_user_surface; }).size();
        view_side_ = int(std::clamp(std::sqrt(view_texels / (6 * double(count) + 1)), 16.0, 512.0));
    }

    auto build() {
        return vector_of(render_scene_.drawables, [&](const auto& one) { return shape_of(*one); });
    }

private:
    trace::Material material_of(const Drawable& drawable) {
        const MeshInstance& instance = drawable.instance;
        const RayTraits& traits = drawable.for_rays;
        const auto [known, is_new] = materials_.try_emplace(instance.material.get(), *instance.material);
        if (is_new && drawable.user_program == nullptr) known->second.maps = maps_.of(*instance.material);
        trace::Material material = known->second;
        const double thickness = refracting_thickness(*instance.material, *instance.mesh);
        material.is_solid = material.transmits() && !traits.is_generated && thickness > 0;
        if (material.transmits_diffusely()) material.scattering_thickness = float(thickness * mean_scale(instance));
        if (traits.is_generated) {
            for (const MapId id : {MapId::normal, MapId::bump, MapId::clearcoat_normal}) material.maps.remove(id);
            material.is_double_sided = true;
        }
        if (traits.color) {
            material.factors.color = *traits.color;
            material.maps.remove(MapId::base);
        }
        return material;
    }

    trace::Shape shape_of(const Drawable& drawable) {
        const MeshInstance& instance = drawable.instance;
        const RayTraits& traits = drawable.for_rays;
        trace::Shape shape{.material = material_of(drawable),
                           .alpha_mode = traits.alpha_mode,
                           .is_round_sprite = traits.is_round_sprite,
                           .lightmap = maps_.of({"lightmap", traits.lightmap, MapKind::light}),
                           .may_discard = traits.may_discard,
                           .casts_shadows = drawable.casts_shadows,
                           .receives_shadows = instance.object->receive_shadows};
        Bounds bounds;
        if (traits.triangles == RayTraits::Triangles::of_mesh) {
            const glm::dvec3 origin = render_scene_.globals.origin;
            shape.mesh = instance.mesh->has_back_faces ? lifted(*instance.mesh) : instance.mesh;
            shape.transform = instance.transform;
            shape.transform[3] -= glm::dvec4(origin, 0);
            shape.copies = instance.copies;
            shape.projection = traits.projection;
            shape.thinnest_axis = thinnest_axis(instance);
            bounds = {instance.bounds.low - origin, instance.bounds.high - origin};
        } else if (traits.triangles == RayTraits::Triangles::from_shaders) {
            shape.mesh = capture_triangles(resources_.gpu, render_scene_, drawable, triangle_budget_);
            bounds = shape.mesh->bounds;
        }
        if (traits.has_user_surface && !bounds.empty()) {
            if (!without_lights_) {
                without_lights_.emplace(resources_, render_scene_, LightingSettings{.traced = Traced::everything});
                without_lights_->prepare({});
            }
            shape.views = std::make_shared<trace::SurfaceViews>(
                draw_surface_views(resources_.gpu, render_scene_, *without_lights_, drawable, bounds, view_side_));
        }
        resources_.gpu.keep_alive();
        return shape;
    }

    LightingResources resources_;
    const RenderScene& render_scene_;
    RayMaps maps_;
    std::map<const Material*, trace::Material> materials_;
    std::optional<SceneLighting> without_lights_;
    std::int64_t triangle_budget_ = limits::captured_triangles;
    int view_side_;
};

trace::LightingSettings lighting_for_rays(const LightingResources& resources, const RenderScene& render_scene,
                                          const RaySettings& settings) {
    ShaderOptions unused;
    const Sky sky = resources.environments.add_to(unused, settings.environment);
    trace::LightingSettings lighting{.transport = settings.transport,
                                     .lights = settings.lights,
                                     .environment = {nullptr, sky.scale, sky.to_world},
                                     .origin = render_scene.globals.origin};
    if (settings.eye) lighting.eye = *settings.eye - lighting.origin;
    if (sky.sun) lighting.sun.emplace(sky.sun_light()).shadow = ShadowKind::traced;
    if (!sky.atlas) return lighting;
    if (const auto* cached = resources.rays.environments.find(sky.key)) {
        lighting.environment.map = *cached;
        return lighting;
    }
    Raster<std::uint32_t> texels(sky.atlas.size().x, sky.atlas.size().y);
    sky.atlas.download(texels.data());
    lighting.environment.map = std::make_shared<trace::EnvironmentMap>(std::move(texels), sky.atlas_height);
    resources.rays.environments.insert(sky.key, lighting.environment.map, lighting.environment.map->bytes());
    return lighting;
}

}  // namespace

std::unique_ptr<trace::LitShapes> shapes_for_rays(const LightingResources& resources, const RenderScene& render_scene,
                                                  const RaySettings& settings) {
    std::vector<trace::Shape> shapes = ShapeBuilder(resources, render_scene).build();
    return std::make_unique<trace::LitShapes>(std::move(shapes), resources.rays.hierarchies,
                                              lighting_for_rays(resources, render_scene, settings), settings.paths);
}

int traced_tile_side(glm::ivec2 size) {
    constexpr int side = 1088;
    return std::int64_t{size.x} * size.y > side * side ? side : 0;
}

int photons_for(double pixels) {
    return int(std::clamp(pixels, 65536.0, 1048576.0));
}

}  // namespace tintype
