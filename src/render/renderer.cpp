#include "render/renderer.hpp"

#include "base/limits.hpp"
#include "render/bake/lightmap_baker.hpp"
#include "render/combinations.hpp"
#include "render/debug/expected_values.hpp"
#include "render/effects/chain.hpp"
#include "render/frame_loop/image_renderer.hpp"
#include "render/frame_loop/sample_loop.hpp"
#include "render/prefetch.hpp"
#include "render/resources.hpp"
#include "render/user_shaders/source.hpp"
#include "world/blank_reasons.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Whether a blank image deserves a warning. A user's shader may move vertices anywhere and give them any colour, and a
// shadow catcher is meant to be invisible.
bool can_judge_blankness(const SceneSnapshot& snapshot, bool shows_a_surface) {
    const auto is_unpredictable = [&](const MeshInstance& instance) {
        const MaterialTraits traits = instance.material->traits();
        return traits.is_shadow_only || (shows_a_surface && traits.runs_user_code);
    };
    return !snapshot.scene->camera.is_panorama() && std::ranges::none_of(snapshot.instances, is_unpredictable);
}

// A quick upper bound, so that `check` starts a driver only for the few scenes that come near this limit.
bool may_need_too_many_shadow_texels(const SceneSnapshot& snapshot) {
    constexpr int most_maps_of_a_light = 14, many_lights = 64;
    double lights = 0, side = 0;
    for (const Light& light : snapshot.lights) {
        if (is_baked(light) || light.shadow == ShadowKind::none || light.shadow == ShadowKind::traced) continue;
        lights += 1;
        side = std::max<double>(side, light.shadow_resolution.value_or(0));
    }
    return lights > many_lights || lights * most_maps_of_a_light * side * side > limits::shadow_texels;
}

// The `uniforms` of the scene and of its objects must each be declared by some shader that the job compiles.
void finish_user_shaders(const Scene& scene, UserShaderState& state, Diagnostics& warnings) {
    const auto expect = [&](const std::vector<Setting>& uniforms) {
        for (const Setting& setting : flattened(uniforms)) state.shared_keys.expect(setting.key, setting.location);
    };
    expect(scene.uniforms);
    for_each_object(scene.objects, [&](const Object& object) { expect(object.uniforms); });
    state.shared_keys.check();
    for (const auto& [text, warning] : state.warnings)
        if (warnings.size() < limits::warnings) warnings.push_back(warning);
}

// The checks that need no driver.
void check_scene(World& world) {
    check_combinations(world.snapshot());
    check_effects(world.scene(), world.inputs());
    check_expected_values(world.scene());
    plan_baked_lights(world.snapshot());
}

}  // namespace

Renderer::Renderer(RendererOptions options)
    : options_(std::move(options)), cache_(std::make_unique<ResourceCache>(options_.device)) {
    gl::prepare_for_device(options_.device);
}

Renderer::~Renderer() = default;

bool Renderer::read_shaders(World& world) {
    return read_user_shaders(world.snapshot(), world.inputs());
}

Rendering Renderer::render(World& world, const RenderRequest& request) {
    Rendering rendering = render_once(world, request);
    if (!request.parts) return rendering;
    if (std::optional<World> split = world.split_into_parts())
        rendering.parts = {
            render_once(*split, {.encoded = false, .data = true, .progress = request.progress}).data.instance,
            split->snapshot()};
    else
        rendering.parts = {rendering.data.instance.clone(), world.snapshot()};
    return rendering;
}

Rendering Renderer::render_once(World& world, const RenderRequest& request) {
    check_scene(world);
    JobResources job(*cache_, world);
    job.prepare_to_draw();
    Rendering rendering;
    render_image(world, job.for_drawing(rendering), job.backdrop, request, options_.tile_side);
    Diagnostics& warnings = rendering.warnings;
    const bool has_picture = request.encoded || request.linear;
    if (has_picture) finish_user_shaders(world.scene(), job.user_shaders, warnings);
    for (const Diagnostics* more : {&job.gpu.device().context().warnings(), &world.warnings()})
        warnings.insert(warnings.end(), more->begin(), more->end());
    if (has_picture && !rendering.is_drawn_by_passes &&
        can_judge_blankness(world.snapshot(), rendering.shows_a_surface))
        if (auto reason = blank_reason(world, rendering.shows_a_surface, rendering.shows_light))
            warnings.push_back(*reason);
    return rendering;
}

Diagnostics Renderer::check(World& world) {
    check_scene(world);
    JobResources job(*cache_, world);
    check_images(world.snapshot(), job.textures, job.environments);
    job.backdrop.check();
    Rendering unused;
    const bool needs_driver =
        read_user_shaders(world.snapshot(), world.inputs()) || may_need_too_many_shadow_texels(world.snapshot());
    const bool is_drawn_by_passes = needs_driver && check_image(world, job.for_drawing(unused));

    Diagnostics warnings;
    finish_user_shaders(world.scene(), job.user_shaders, warnings);
    warnings.insert(warnings.end(), world.warnings().begin(), world.warnings().end());
    if (!is_drawn_by_passes && can_judge_blankness(world.snapshot(), true))
        if (auto reason = blank_reason(world, true, true)) warnings.push_back(*reason);
    return warnings;
}

std::vector<BakedLightmap> Renderer::bake(World& world, const BakeRequest& request) {
    const SceneSnapshot& snapshot = world.snapshot();
    check_combinations(snapshot);
    check_bakeable(snapshot);
    JobResources job(*cache_, world);
    job.gpu.keep_alive = [&] { request.progress(0); };
    std::vector<BakedLightmap> baked;
    std::vector<LightmapGroup> groups;
    for (std::size_t i = 0; i < snapshot.instances.size(); ++i) {
        if (!takes_lightmap(snapshot.instances[i])) continue;
        if (baked.empty() || baked.back().object != snapshot.instances[i].object) {
            baked.push_back({snapshot.instances[i].object, {}});
            groups.emplace_back();
        }
        groups.back().push_back(i);
    }
    Rendering unused;
    const DrawResources resources = job.for_drawing(unused);
    const ImagePlan plan(resources, eyes_of(world.scene())[0]);
    const BakeSettings settings{snapshot.lights, snapshot.scene->environment, true, request.paths, request.resolution};
    std::vector<ImageF> images =
        bake_lightmaps(resources, snapshot, world.viewpoint(),
                       SampleLoop(world, resources, job.backdrop, plan).run_centre(), {settings, groups});
    for (std::size_t i = 0; i < images.size(); ++i) (baked[i].light = std::move(images[i])).flip_rows();
    return baked;
}

const gl::DeviceInfo& Renderer::device_info() {
    return cache_->device.get().context().info();
}

}  // namespace tintype
