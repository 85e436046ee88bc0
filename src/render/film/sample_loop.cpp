#include "render/film/sample_loop.hpp"

#include "base/sampling.hpp"
#include "render/bake/lightmap_baker.hpp"
#include "render/film/accumulator.hpp"
#include "render/film/pass_plan.hpp"
#include "render/passes/frame.hpp"
#include "world/framing.hpp"

#include <algorithm>

namespace tintype {

SampleLoop::SampleLoop(World& world, const SceneSnapshot& snapshot, const Viewpoint& camera, SceneBuilder& builder,
                       const LightingResources& resources, Rendering& result)
    : world_(world), builder_(builder), resources_(resources), result_(result),
      at_scene_time_(make_time_sample(snapshot, camera)) {
    const double shutter = snapshot.scene->camera.shutter;
    if (shutter == 0 || builder.image().samples == 1) return;
    const double opens = snapshot.time - shutter / 2, closes = snapshot.time + shutter / 2;
    contents_change_ = world.contents_change(opens, closes);
    is_blurred_ = contents_change_ || world.camera_moves(opens, closes);
}

SampleLoop::TimeSample SampleLoop::make_time_sample(const SceneSnapshot& snapshot, const Viewpoint& camera) {
    const int height = eye_size(*snapshot.scene).y / (snapshot.scene->camera.is_panorama() ? 2 : 1);
    return {camera, snapshot.scene->camera,
            builder_.build(snapshot, camera, std::max(height, 1),
                           bake_scene_lights(builder_, resources_, snapshot, camera)),
            nullptr};
}

SampleLoop::TimeSample SampleLoop::time_sample_at(double time, SceneSnapshot& snapshot) {
    if (contents_change_) {
        snapshot = world_.snapshot_at(time);
        return make_time_sample(snapshot, world_.viewpoint_in(snapshot));
    }
    auto [settings, viewpoint] = world_.camera_at(time);
    return {viewpoint, std::move(settings), at_scene_time_.render_scene, nullptr};
}

LightingSettings lighting_settings(const RenderScene& render_scene, const ViewSettings& view, const Camera& camera,
                                   int samples, int variation) {
    const Scene& scene = render_scene.scene();
    const bool looks_around = camera.is_panorama() || render_scene.any(&Drawable::reflects);
    const bool looks_elsewhere = looks_around || camera.stereo || camera.aperture > 0;
    LightingSettings settings{{},      scene.environment, scene.fog, {view, looks_elsewhere, looks_around},
                              samples, variation};
    std::ranges::remove_copy_if(render_scene.snapshot.lights, std::back_inserter(settings.lights), is_baked);
    if (settings.fog && camera.is_panorama()) settings.fog->distance = FogDistance::radial;
    // On a turntable the studio turns with the camera.
    if (settings.environment && settings.environment->is_studio())
        settings.environment->rotation += camera.turn.value_or(0);
    return settings;
}

void SampleLoop::set_up_lighting(TimeSample& time_sample, int samples, int variation) {
    const RenderScene& render_scene = *time_sample.render_scene;
    const ViewSettings view = render_scene.view_settings(time_sample.camera, eye_size(render_scene.scene()));
    time_sample.lighting = std::make_unique<SceneLighting>(
        resources_, render_scene,
        lighting_settings(render_scene, view, time_sample.camera_settings, samples, variation));
}

ImageF SampleLoop::integrate(const SubView& sub_view, Rect region, const std::function<void(int)>& on_samples) {
    const Scene& scene = render_scene().scene();
    RenderContext& gpu = resources_.gpu;
    const int samples = builder_.image().samples;
    if (!is_blurred_ && !at_scene_time_.lighting) set_up_lighting(at_scene_time_, samples, 0);
    const Sample plan = is_blurred_ ? Sample{.count = samples}
                                    : plan_passes(render_scene(), *at_scene_time_.lighting, sub_view.size, samples);
    const std::vector<glm::dvec2> pixel_jitter = pixel_sample_offsets(plan.count, scene.seed);
    Accumulator accumulator(region, plan.count, plan.grid, result_);
    for (int i = 0; i < plan.count; ++i) {
        // Jitter within the pixel, on the lens and in time.
        const Sample sample{i, plan.count, pixel_jitter[i], plan.grid, plan.samples_per_position};
        const CameraSample camera = camera_sample(i, plan.count, is_blurred_);
        SceneSnapshot snapshot;
        TimeSample in_shutter =
            is_blurred_ ? time_sample_at(render_scene().snapshot.time + scene.camera.shutter * camera.time, snapshot)
                        : TimeSample{};
        TimeSample& now = is_blurred_ ? in_shutter : at_scene_time_;
        const Viewpoint eye = sub_view.aim(now.camera).shifted(camera.lens * (now.camera_settings.aperture / 2));

        // Jitter on the lights.
        if (is_blurred_) set_up_lighting(now, 1, i + 1);
        now.lighting->prepare(sample);

        const View view = tile_view(*now.render_scene, eye, sub_view, region, sample);
        accumulator.add(gpu.device(), render_view(gpu, *now.render_scene, *now.lighting, view));
        gpu.check_loops();
        on_samples(samples / plan.count);
    }
    return accumulator.take_mean();
}

}  // namespace tintype
