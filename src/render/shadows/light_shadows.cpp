#include "render/shadows/light_shadows.hpp"

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/vectors.hpp"
#include "render/core/table_texture.hpp"
#include "render/user_shaders/light_view.hpp"

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <bit>
#include <set>

namespace tintype {
namespace {

enum class MapLayout { none, single, cube, cascades, paraboloids };

constexpr int most_cascades = 7;

// The hemisphere's radius in its map, in texture coordinates. The rest is a margin for the filter.
constexpr double paraboloid_rim = 0.49;

Viewpoint directional_frame(const LightInstance& light, glm::dvec3 near_to) {
    return {.to_world = looking_along(near_to, -glm::dvec3(light.homogeneous_position()), {0, 1, 0}),
            .orthographic = true};
}

// The light's frustum. Nothing unless it is a spot light that is narrow enough for one map.
std::optional<Viewpoint> spot_frame(const LightInstance& light) {
    const auto* spot = std::get_if<SpotLight>(&light.light.type);
    if (spot == nullptr || spot->outer_angle > 60) return std::nullopt;
    const glm::dvec2 half(std::tan(glm::radians(spot->outer_angle)));
    return Viewpoint{.to_world = looking_along(spot->position, spot->direction, {0, 1, 0}), .low = -half, .high = half};
}

glm::dmat4 to_texture(const View& view) {
    return glm::scale(glm::translate(glm::dmat4(1), {0.5, 0.5, 0}), {0.5, 0.5, 1}) * view.render_to_clip();
}

// The maps and the mask that hold one light's shadow, for either opaque or translucent receivers.
struct ShadowPlan {
    glm::dvec3 centre{0};
    const ShadowMapFitter* fitter = nullptr;
    MapLayout layout = MapLayout::none;
    std::vector<std::optional<ViewSettings>> views{};
    double first_reach = 1;
    double reach_ratio = 2;
    std::optional<ShadowMask> mask{};
    int mask_layer = -1;

    int layers() const {
        return layout == MapLayout::paraboloids
                   ? 2
                   : int(std::ranges::count_if(views, [](const auto& view) { return view.has_value(); }));
    }
};

void plan_cascades(ShadowPlan& plan, const Viewpoint& frame, const ShadowScope& scope, int side) {
    constexpr double widest_ratio = 2.5;
    const glm::dvec2 seen = plan.fitter->seen_distances();
    const int count =
        seen.y > 0 ? std::clamp(int(std::ceil(std::log(seen.y / seen.x) / std::log(widest_ratio))), 1, most_cascades)
                   : 1;
    plan.centre = scope.camera.viewpoint.position();
    if (count > 1) {
        plan.layout = MapLayout::cascades;
        plan.reach_ratio = std::pow(seen.y / seen.x, 1.0 / count);
        plan.first_reach = seen.x * plan.reach_ratio;
    }
    for (int i = 0; i + 1 < count; ++i)
        plan.views.push_back(plan.fitter->fit(frame, side, plan.first_reach * std::pow(plan.reach_ratio, i)));
    plan.views.push_back(plan.fitter->fit(frame, side));
}

ShadowPlan plan_directional(const LightInstance& light, const ShadowMapFitter& fitter, const ShadowScope& scope,
                            int side) {
    ShadowPlan plan{light.homogeneous_position(), &fitter, MapLayout::single};
    const ShadowKind kind = light.light.shadow;
    const Viewpoint& camera = scope.camera.viewpoint;
    const Viewpoint frame = directional_frame(light, camera.position());
    const std::optional<ViewSettings> whole = fitter.fit(frame, side);
    // One map is enough when its texels are no larger than the nearest pixels.
    const double pixel = fitter.seen_distances().x * (camera.high.y - camera.low.y) / scope.camera.size.y;
    const bool is_coarse = whole && glm::distance(whole->viewpoint.low, whole->viewpoint.high) / side > 1.5 * pixel;
    if (kind != ShadowKind::map && !camera.orthographic && (is_coarse || kind == ShadowKind::cascaded))
        plan_cascades(plan, frame, scope, side);
    else
        plan.views = {whole};
    return plan;
}

ShadowPlan plan_omnidirectional(glm::dvec3 position, ShadowKind kind, const ShadowMapFitter& fitter, int side) {
    ShadowPlan plan{position, &fitter, kind == ShadowKind::paraboloid ? MapLayout::paraboloids : MapLayout::cube};
    for (const Viewpoint& face : cube_faces({.to_world = glm::translate(glm::dmat4(1), position)}))
        plan.views.push_back(fitter.fit(face, side));
    return plan;
}

ShadowPlan plan_maps(const LightInstance& light, const ShadowMapFitter& fitter, const ShadowScope& scope, int side) {
    if (fitter.casters().empty()) return {};
    const ShadowKind kind = light.light.shadow;
    return std::visit(
        Overloaded{[](const AmbientLight&) { return ShadowPlan{}; },
                   [&](const DirectionalLight&) { return plan_directional(light, fitter, scope, side); },
                   [&](const PointLight& point) { return plan_omnidirectional(point.position, kind, fitter, side); },
                   [&](const AreaLight& area) { return plan_omnidirectional(area.position, kind, fitter, side); },
                   [&](const SpotLight& spot) {
                       const std::optional<Viewpoint> frame = spot_frame(light);
                       if (!frame || kind == ShadowKind::paraboloid)
                           return plan_omnidirectional(spot.position, kind, fitter, side);
                       return ShadowPlan{spot.position, &fitter, MapLayout::single, {fitter.fit(*frame, side)}};
                   }},
        light.light.type);
}

class ShadowMapRenderer {
public:
    ShadowMapRenderer(RenderContext& gpu, const RenderScene& render_scene, int side, int layers)
        : gpu_(gpu), globals_(render_scene.globals), side_(side), maps_(array_of(side, std::max(layers, 1))) {}

    const gl::Texture& maps() const { return maps_; }

    // Draws the plan's maps, and returns where its records start.
    int render(const ShadowPlan& plan) {
        const int first = int(records.size());
        const glm::dvec4 plane = plan.mask ? plan.mask->plane : glm::dvec4(0);
        records.emplace_back(int(plan.layout), plan.views.size(), plan.mask_layer, 1 / std::log2(plan.reach_ratio));
        records.emplace_back(plan.centre - globals_.origin, plan.first_reach);
        records.emplace_back(glm::dvec3(plane), glm::dot(plane, {globals_.origin, 1}));
        records.emplace_back(plan.mask ? plan.mask->thickness : 0);
        if (plan.layout == MapLayout::paraboloids) {
            render_paraboloids(plan);
            return first;
        }
        if (plan.views.empty()) add_map(glm::dmat4(1), -1, 0);
        for (const std::optional<ViewSettings>& settings : plan.views) {
            if (!settings) {
                add_map(glm::dmat4(1), -1, 0);
                continue;
            }
            const View view(*settings, globals_);
            const glm::dvec2 window = view.viewpoint.high - view.viewpoint.low;
            draw_shadow_map(gpu_, view, plan.fitter->casters(), {.depth = maps_, .layer = next_layer_});
            add_map(to_texture(view), next_layer_++, std::sqrt(window.x * window.y) / side_);
        }
        return first;
    }

    std::vector<glm::vec4> records;

private:
    gl::Texture array_of(int side, int layers) {
        return gpu_.scratch(
            {.size = {side, side}, .format = gl::Format::depth32f, .layout = gl::TextureType::array, .layers = layers});
    }

    void add_map(const glm::dmat4& matrix, int layer, double texel) {
        records.insert(records.end(), {matrix[0], matrix[1], matrix[2], matrix[3], glm::vec4(layer, texel, 0, 0)});
    }

    void render_paraboloids(const ShadowPlan& plan) {
        const gl::Texture cube = array_of(side_, 6);
        const glm::dmat4 from_light = glm::translate(glm::dmat4(1), plan.centre - globals_.origin);
        double nearest = 1e30;
        for (const auto& settings : plan.views)
            nearest = std::min(nearest, settings ? settings->depth_range.x : nearest);
        std::vector<glm::dmat4> faces(6, glm::dmat4(1));
        std::vector<glm::dvec3> depths(6, glm::dvec3(-1));
        for (int face = 0; face < 6; ++face) {
            if (!plan.views[face]) continue;
            const View view(*plan.views[face], globals_);
            draw_shadow_map(gpu_, view, plan.fitter->casters(), {.depth = cube, .layer = face});
            faces[face] = to_texture(view) * from_light;
            depths[face] = {face, nearest / view.depth_range.y, nearest / view.depth_range.x};
        }
        // The hemispheres face up and down. Their texels are finest at the horizon, where shadows on a floor stretch
        // most.
        for (const double up : {1.0, -1.0}) {
            const glm::dmat3 axes({1, 0, 0}, {0, 0, -up}, {0, up, 0});
            ShaderOptions options;
            options.define("PARABOLOID_RIM", fmt::format("{}", paraboloid_rim))
                .set("u_cube", cube, nearest_zero_border)
                .set("u_faces", faces)
                .set("u_face_depths", depths)
                .set("u_to_light_space", axes);
            gpu_.draw_fullscreen("shadows/paraboloid.frag", {&options}, {.depth = maps_, .layer = next_layer_},
                                 gl::Blend::none, {.write = true});
            add_map(glm::dmat4(glm::transpose(axes) / nearest) * glm::inverse(from_light), next_layer_++,
                    nearest * 1.5 / (paraboloid_rim * side_));
        }
    }

    RenderContext& gpu_;
    const ViewGlobals& globals_;
    int side_;
    gl::Texture maps_;
    int next_layer_ = 0;
};

int map_side(const std::vector<LightInstance>& lights, glm::ivec2 image) {
    int asked = 0;
    bool all_ask = true;
    int side = std::clamp(int(std::bit_ceil(unsigned(std::max(image.x, image.y)))), 1024, 4096);
    std::int64_t layers = 0;
    for (const LightInstance& instance : lights) {
        if (instance.light.shadow == ShadowKind::none) continue;
        asked = std::max(asked, instance.light.shadow_resolution.value_or(0));
        all_ask = all_ask && instance.light.shadow_resolution;
        if (instance.light.shadow == ShadowKind::paraboloid)
            side = std::max(side, 2048);  // Two maps do the work of six.
        layers += 4;
    }
    constexpr std::int64_t most_texels = 96 << 20;
    while (side > 64 && layers * side * side > most_texels) side /= 2;
    return all_ask && asked > 0 ? asked : std::max(asked, side);
}

// For the first directional or spot light. It covers the whole scene.
UserShadowMap draw_user_shadow_map(RenderContext& gpu, const RenderScene& render_scene,
                                   const std::vector<LightInstance>& lights, const Drawables& casters, int side) {
    const auto light = std::ranges::find_if(lights, fits_one_map, &LightInstance::light);
    if (light == lights.end()) return {};
    Bounds all;
    for (const auto& drawable : render_scene.drawables) all.add(drawable->instance.bounds);
    ViewSettings settings = light_view(light->light, all);
    settings.size = {side, side};
    const View view(settings, render_scene.globals);
    const gl::Target target{.depth = gpu.scratch({.size = view.size, .format = gl::Format::depth32f})};
    draw_shadow_map(gpu, view, casters, target, {2, 256});
    return {StoredTexture(target.depth), view.projection() * view.viewpoint.from_world()};
}

bool needs_shadows(const RenderScene& render_scene, const std::vector<LightInstance>& lights) {
    return render_scene.any(&Drawable::casts_shadows) && std::ranges::any_of(lights, [](const LightInstance& instance) {
               return instance.light.shadow != ShadowKind::none;
           });
}

// The maps and masks of all lights.
struct ShadowPlans {
    // Sets each light's `shadow_records` to the indices of its plans. Throws bad input if they are past the limits.
    ShadowPlans(const RenderScene& render_scene, const ShadowScope& scope, std::vector<LightInstance>& lights,
                int side);

    // Shadow volumes work only from plain opaque meshes onto opaque receivers. Maps fill in for the other cases.
    const ShadowMapFitter all;
    const ShadowMapFitter not_plain;
    std::vector<ShadowPlan> plans;
    std::vector<ShadowMask> masks;
    std::set<MapLayout> layouts;
    int layers = 0;
};

ShadowPlans::ShadowPlans(const RenderScene& render_scene, const ShadowScope& scope, std::vector<LightInstance>& lights,
                         int side)
    : all(render_scene, scope, render_scene.select(&Drawable::casts_shadows)),
      not_plain(render_scene, scope, render_scene.select([](const Drawable& drawable) {
          return drawable.casts_shadows && !drawable.is_plain_opaque_mesh;
      })) {
    const bool has_translucent_receivers =
        render_scene.any([](const Drawable& one) { return one.is_lit && (one.blended || one.reflects_or_refracts()); });
    for (LightInstance& light : lights) {
        const ShadowKind kind = light.light.shadow;
        if (kind == ShadowKind::none) continue;
        light.shadow_records = glm::ivec2(int(plans.size()));
        const bool is_masked = kind == ShadowKind::volume || kind == ShadowKind::planar || kind == ShadowKind::blob;
        ShadowPlan& plan = plans.emplace_back(!is_masked || kind == ShadowKind::volume
                                                  ? plan_maps(light, is_masked ? not_plain : all, scope, side)
                                                  : ShadowPlan{});
        if (!is_masked) continue;
        plan.mask_layer = int(masks.size());
        plan.mask = masks.emplace_back(plan_mask(render_scene, kind, light.homogeneous_position()));
        if (kind != ShadowKind::volume || !has_translucent_receivers) continue;
        light.shadow_records.y = int(plans.size());
        plans.push_back(plan_maps(light, all, scope, side));
    }

    for (const ShadowPlan& plan : plans) {
        layers += plan.layers();
        layouts.insert(plan.layout);
    }
    constexpr int most_layers = 2048;  // The least that OpenGL 4.5 promises.
    if (layers > most_layers)
        render_scene.scene().location.fail(
            fmt::format("the lights need {} shadow maps, past the limit of {}", layers, most_layers));
    const std::int64_t texels =
        std::int64_t{layers} * side * side +
        std::ssize(masks) * std::min(std::int64_t{scope.camera.size.x} * scope.camera.size.y, limits::untiled_pixels);
    if (texels > limits::shadow_texels)
        render_scene.scene().location.fail(
            fmt::format("the lights' shadows need {} texels, past the limit of {}", texels, limits::shadow_texels),
            R"(lower "shadow_resolution", or give fewer lights a shadow)");
}

}  // namespace

void check_shadows(const RenderScene& render_scene, const ShadowScope& scope, std::vector<LightInstance> lights) {
    if (!needs_shadows(render_scene, lights)) return;
    const ShadowPlans within_limits(render_scene, scope, lights, map_side(lights, scope.camera.size));
}

LightShadows::LightShadows(RenderContext& gpu, const RenderScene& render_scene, const ShadowScope& scope,
                           std::vector<LightInstance>& lights, ShaderOptions& options) {
    const int side = map_side(lights, scope.camera.size);
    if (render_scene.any(&Drawable::user_shadow_map))
        user_shadow_map =
            draw_user_shadow_map(gpu, render_scene, lights, render_scene.select(&Drawable::casts_shadows), side);
    if (!needs_shadows(render_scene, lights)) return;

    const ShadowPlans planned(render_scene, scope, lights, side);
    const auto& [all, not_plain, plans, planned_masks, layouts, layers] = planned;
    masks = planned_masks;
    ShadowMapRenderer renderer(gpu, render_scene, layers > 0 ? side : 1, layers);
    const auto starts = vector_of(plans, [&](const ShadowPlan& plan) { return renderer.render(plan); });
    for (LightInstance& light : lights)
        if (light.shadow_records.x >= 0)
            light.shadow_records = {starts[light.shadow_records.x], starts[light.shadow_records.y]};

    options.define("SHADOWS")
        .define("PARABOLOID_RIM", fmt::format("{}", paraboloid_rim))
        .define_if(layers > 0, "SHADOW_MAPS")
        .define_if(!masks.empty(), "SHADOW_MASKS")
        .define_if(layouts.contains(MapLayout::cube), "SHADOW_CUBES")
        .define_if(layouts.contains(MapLayout::cascades), "SHADOW_CASCADES")
        .define_if(layouts.contains(MapLayout::paraboloids), "SHADOW_PARABOLOIDS")
        .set("u_shadow_maps", renderer.maps(), nearest_zero_border)
        .set("u_position_error", position_error(render_scene));
    if (plans.size() == 1) {
        // The array has a fixed length, so that another number of cascades needs no new program.
        constexpr int most_records = 4 + 5 * most_cascades;
        renderer.records.resize(most_records);
        options.define("SHADOW_RECORDS", most_records).set("u_shadow_records", renderer.records);
    } else {
        options.set("u_shadow_records", table_texture(gl::Format::rgba32f, renderer.records), nearest_clamp);
    }
}

}  // namespace tintype
