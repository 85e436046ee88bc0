#include "render/renderer.hpp"

#include "base/heap.hpp"
#include "base/limits.hpp"
#include "render/bake/lightmap_baker.hpp"
#include "render/combinations.hpp"
#include "render/debug/expected_values.hpp"
#include "render/effects/chain.hpp"
#include "render/film/image_renderer.hpp"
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

// A quick upper bound, so that `check` starts a driver only for the few scenes that come near these limits.
bool may_need_too_many_texels(const SceneSnapshot& snapshot) {
    constexpr int most_maps_of_a_light = 14, many_lights = 64;
    double shadowed_lights = 0, shadow_side = 0, lightmap_side = 0;
    for (const Light& light : snapshot.lights) {
        if (is_baked(light)) {
            lightmap_side = std::max<double>(lightmap_side, light.shadow_resolution.value_or(1024));
        } else if (light.shadow != ShadowKind::none && light.shadow != ShadowKind::traced) {
            shadowed_lights += 1;
            shadow_side = std::max<double>(shadow_side, light.shadow_resolution.value_or(0));
        }
    }
    return shadowed_lights > many_lights ||
           shadowed_lights * most_maps_of_a_light * shadow_side * shadow_side > limits::shadow_texels ||
           double(snapshot.instances.size()) * lightmap_side * lightmap_side > limits::lightmap_texels;
}

// The `uniforms` of the scene and of its objects must each be declared by some shader that the job compiles.
void expect_shared_keys(const Scene& scene, DeclaredKeys& keys) {
    const auto expect = [&](const std::vector<Setting>& uniforms) {
        for (const Setting& setting : flattened(uniforms)) keys.expect(setting.key, setting.location);
    };
    expect(scene.uniforms);
    for_each_object(scene.objects, [&](const Object& object) { expect(object.uniforms); });
}

void finish_user_shaders(const Scene& scene, UserShaderState& state, Diagnostics& warnings) {
    expect_shared_keys(scene, state.shared_keys);
    state.shared_keys.check();
    for (const auto& [text, warning] : state.warnings)
        if (warnings.size() < limits::warnings) warnings.push_back(warning);
}

// Readies memory for the frame with its depth, and then for the compiler and the sum of the samples.
void prefault_frame(const ImageSettings& image) {
    constexpr std::size_t spare = 4 << 20, compiler = 20 << 20, most_pixels = 1 << 21;
    const std::size_t pixels = std::min(std::size_t(image.width) * image.height, most_pixels);
    prefault_heap({pixels * (sizeof(glm::vec4) + 4) + spare, pixels * (sizeof(glm::vec4) + 8) + compiler});
}

std::size_t drawn_vertices(const SceneSnapshot& snapshot) {
    std::size_t vertices = 0;
    for (const MeshInstance& instance : snapshot.instances)
        vertices += instance.mesh->index_count() * instance.copy_count();
    return vertices;
}

// Whether a tiny image of the scene costs next to nothing, besides its programs.
bool is_cheap_to_rehearse(const World& world) {
    constexpr std::size_t most_vertices = 1 << 20, most_meshes = 256;
    const SceneSnapshot& snapshot = world.snapshot();
    const Scene& scene = world.scene();
    for (const MeshInstance& instance : snapshot.instances)
        if (instance.material->traits().runs_user_code || !instance.object->geometry.empty()) return false;
    return drawn_vertices(snapshot) <= most_vertices && snapshot.instances.size() <= most_meshes && !scene.trace &&
           (!scene.environment || !scene.environment->shadows) && !scene.has_pipeline() &&
           !has_user_effects(scene.effects) &&
           std::ranges::all_of(snapshot.lights, [](const Light& light) { return light.shadow == ShadowKind::none; });
}

// Has the driver compile the scene's programs while other threads decode its images.
void warm_up_programs(World& world, JobResources& job, const Backdrop& backdrop, MeshCache& meshes) {
    const ImageSettings tiny{
        .width = 8, .height = 8, .samples = std::min(job.textures.samples, 2), .encoding = job.textures.encoding};
    SceneBuilder builder(job.gpu, world.inputs(), meshes, job.textures, tiny);
    const ImageResources real = job.for_image(backdrop);
    job.textures.gives_stand_ins = true;
    render_image(world, {builder, real.lighting, backdrop, real.checkpoints}, {}, 0);
    job.textures.gives_stand_ins = false;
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
    check_combinations(world.snapshot());
    check_effects(world.scene(), world.inputs());
    check_expected_values(world.scene());
    ImageSettings image = world.scene().image;
    image.samples = request.samples.value_or(image.samples);
    JobResources job(*cache_, world.inputs(), image);
    prefetch_images(world.snapshot(), job.textures, job.environments);
    const Backdrop backdrop(world.scene().background, world.inputs(), world.scene().image.encoding, job.queue);
    if (4 * drawn_vertices(world.snapshot()) <= std::size_t(image.width) * image.height) job.gpu.expect_few_vertices();
    // The first job of a process spends long on one core, with starting the driver and compiling.
    if (!cache_->device.is_started() && thread_budget() > 1) {
        job.queue.add([image] { prefault_frame(image); });
        if (request.observer == nullptr && job.textures.is_worth_stand_ins() && is_cheap_to_rehearse(world))
            warm_up_programs(world, job, backdrop, cache_->meshes);
    }
    Rendering rendering = render_image(world, job.for_image(backdrop), request, options_.tile_side);

    Diagnostics& warnings = rendering.warnings;
    const bool has_picture = request.encoded || request.linear;
    if (has_picture) finish_user_shaders(world.scene(), job.builder.user_shaders(), warnings);
    for (const Diagnostics* more : {&job.gpu.device().context().warnings(), &world.warnings()})
        warnings.insert(warnings.end(), more->begin(), more->end());
    if (has_picture && !rendering.is_drawn_by_passes &&
        can_judge_blankness(world.snapshot(), rendering.shows_a_surface))
        if (auto reason = blank_reason(world, rendering.shows_a_surface, rendering.shows_light))
            warnings.push_back(*reason);
    return rendering;
}

Diagnostics Renderer::check(World& world) {
    check_combinations(world.snapshot());
    check_effects(world.scene(), world.inputs());
    check_expected_values(world.scene());
    JobResources job(*cache_, world.inputs(),
                     {.width = 8, .height = 8, .samples = 1, .encoding = world.scene().image.encoding});
    const Backdrop backdrop(world.scene().background, world.inputs(), world.scene().image.encoding, job.queue);
    prefetch_images(world.snapshot(), job.textures, job.environments);
    check_images(world.snapshot(), job.textures, job.environments);
    backdrop.check();
    // Only a driver can judge users' shaders, and only planning a frame counts its shadow maps. So this goes through
    // a small frame, and draws nothing.
    Rendering rehearsal;
    if (read_user_shaders(world.snapshot(), world.inputs()) || may_need_too_many_texels(world.snapshot())) {
        job.gpu.device().is_dry_run = true;
        rehearsal = render_image(world, job.for_image(backdrop), {}, 0);
    }
    Diagnostics warnings;
    finish_user_shaders(world.scene(), job.builder.user_shaders(), warnings);
    warnings.insert(warnings.end(), world.warnings().begin(), world.warnings().end());
    if (!rehearsal.is_drawn_by_passes && can_judge_blankness(world.snapshot(), true))
        if (auto reason = blank_reason(world, true, true)) warnings.push_back(*reason);
    return warnings;
}

std::vector<BakedLightmap> Renderer::bake(World& world, const BakeRequest& request) {
    const SceneSnapshot& snapshot = world.snapshot();
    check_combinations(snapshot);
    check_bakeable(snapshot);
    JobResources job(*cache_, world.inputs(), world.scene().image);
    job.gpu.keep_alive = [&] { request.progress(0); };
    prefetch_images(snapshot, job.textures, job.environments);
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
    const Backdrop backdrop(world.scene().background, world.inputs(), world.scene().image.encoding, job.queue);
    Rendering unused;
    std::optional<ScenePasses> passes;
    if (world.scene().has_pipeline()) passes.emplace(world, job.for_image(backdrop), unused);
    const auto render_scene =
        job.builder.build(snapshot, world.viewpoint(), world.scene().image.height, {.for_baking = true});
    std::vector<ImageF> images =
        bake_lightmaps(job.for_lighting(), job.textures, *render_scene, groups,
                       {snapshot.lights, snapshot.scene->environment, true, request.paths, request.resolution});
    for (std::size_t i = 0; i < images.size(); ++i) (baked[i].light = std::move(images[i])).flip_rows();
    return baked;
}

const gl::DeviceInfo& Renderer::device_info() {
    return cache_->device.get().context().info();
}

}  // namespace tintype
