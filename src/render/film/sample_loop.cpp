#include "render/film/sample_loop.hpp"

#include "base/sampling.hpp"
#include "render/bake/lightmap_baker.hpp"
#include "render/film/accumulator.hpp"
#include "render/rays/traced_frame.hpp"
#include "render/rays/traced_image.hpp"
#include "world/framing.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace tintype {

SampleLoop::SampleLoop(World& world, const SceneSnapshot& snapshot, const Viewpoint& camera, SceneBuilder& builder,
                       const LightingResources& resources, Rendering& result)
    : world_(world), builder_(builder), resources_(resources), result_(result),
      at_scene_time_(make_time_sample(snapshot, camera)), traced_(traced_light(render_scene())) {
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
                           bake_scene_lights(builder_, resources_, snapshot, camera))};
}

SampleLoop::TimeSample SampleLoop::time_sample_at(double time, SceneSnapshot& snapshot) {
    if (contents_change_) {
        snapshot = world_.snapshot_at(time);
        return make_time_sample(snapshot, world_.viewpoint_in(snapshot));
    }
    auto [settings, viewpoint] = world_.camera_at(time);
    return {viewpoint, std::move(settings), at_scene_time_.render_scene};
}

LightingSettings lighting_settings(const RenderScene& render_scene, const ViewSettings& view, const Camera& camera,
                                   Traced traced) {
    const Scene& scene = render_scene.scene();
    const bool looks_around =
        camera.is_panorama() || (traced == Traced::nothing && render_scene.any(&Drawable::reflects));
    const bool looks_elsewhere = looks_around || camera.stereo || camera.aperture > 0;
    LightingSettings settings{{}, scene.environment, scene.fog, {view, looks_elsewhere, looks_around}, traced};
    std::ranges::remove_copy_if(render_scene.snapshot.lights, std::back_inserter(settings.lights), is_baked);
    if (settings.fog && camera.is_panorama()) settings.fog->distance = FogDistance::radial;
    // On a turntable and in named views, the studio turns with the camera.
    if (settings.environment && settings.environment->is_studio() && (camera.turn || camera.view))
        settings.environment->turn =
            glm::dmat3(glm::rotate(glm::dmat4(1), glm::radians(camera.turn.value_or(0)), {0, 1, 0})) *
            studio_turn(camera);
    return settings;
}

void SampleLoop::set_up_lighting(TimeSample& time_sample) {
    if (time_sample.lighting) return;
    const RenderScene& render_scene = *time_sample.render_scene;
    const ViewSettings view = render_scene.view_settings(time_sample.camera, eye_size(render_scene.scene()));
    time_sample.lighting = std::make_unique<SceneLighting>(
        resources_, render_scene, lighting_settings(render_scene, view, time_sample.camera_settings, traced_));
}

void SampleLoop::for_each_sample(const SubView& sub_view, Rect region, int count, const DrawSample& draw) {
    const Scene& scene = render_scene().scene();
    const std::vector<glm::dvec2> pixel_jitter = pixel_sample_offsets(count, scene.seed);
    for (int i = 0; i < count; ++i) {
        // Jitter within the pixel, on the lens and in time.
        const Sample sample{i, count, pixel_jitter[i]};
        const CameraSample camera = camera_sample(i, count, is_blurred_);
        SceneSnapshot snapshot;
        TimeSample in_shutter =
            is_blurred_ ? time_sample_at(render_scene().snapshot.time + scene.camera.shutter * camera.time, snapshot)
                        : TimeSample{};
        TimeSample& now = is_blurred_ ? in_shutter : at_scene_time_;
        const Viewpoint eye = sub_view.aim(now.camera).shifted(camera.lens * (now.camera_settings.aperture / 2));

        // Jitter on the lights.
        set_up_lighting(now);
        now.lighting->prepare(sample);

        draw(i, now, tile_view(*now.render_scene, eye, sub_view, region, sample));
        resources_.gpu.check_loops();
    }
}

ImageF SampleLoop::integrate(const SubView& sub_view, Rect region, const std::function<void(double)>& on_samples) {
    if (traced_ != Traced::nothing) return integrate_traced(sub_view, region, on_samples);
    RenderContext& gpu = resources_.gpu;
    const int samples = builder_.image().samples;
    Accumulator accumulator(region, samples, result_);
    for_each_sample(sub_view, region, samples, [&](int, TimeSample& now, const View& view) {
        accumulator.add(gpu.device(), render_view(gpu, *now.render_scene, *now.lighting, view));
        on_samples(1);
    });
    return accumulator.take_mean();
}

ImageF SampleLoop::integrate_traced(const SubView& sub_view, Rect region,
                                    const std::function<void(double)>& on_samples) {
    RenderContext& gpu = resources_.gpu;
    const int samples = builder_.image().samples;
    // Many samples are asked for to refine the environment's shadows, which paths do. Edges need only some of them.
    const int enough_for_edges = std::max(samples / 8, 16);
    if (!is_blurred_) set_up_lighting(at_scene_time_);
    const bool only_edges_vary = traced_ == Traced::environment && !is_blurred_ &&
                                 at_scene_time_.camera_settings.aperture == 0 &&
                                 !at_scene_time_.lighting->has_soft_shadows();
    const int count = only_edges_vary ? std::min(samples, enough_for_edges) : samples;

    TracedImage traced(gpu, count, result_);
    for_each_sample(sub_view, region, count, [&](int index, TimeSample& now, const View& view) {
        // Unless the contents move, all samples share their rays' scene.
        std::unique_ptr<RayScene>& rays = (contents_change_ ? now : at_scene_time_).rays;
        if (!rays)
            rays = make_ray_scene(resources_, builder_.textures(), *now.render_scene, *now.lighting, index,
                                  contents_change_ ? count : 1);
        if (rays) now.lighting->set_relief_lights(rays->integrator.lighting().relief_positions);
        traced.add(*now.render_scene, *now.lighting, rays.get(), view);
        on_samples(double(samples) / count);
    });
    ImageF image = traced.develop();
    if (render_scene().select(is_drawn_over_traced_light).empty()) {
        image.flip_rows();
        return image;
    }
    Accumulator accumulator(region, count, result_);
    for_each_sample(sub_view, region, count, [&](int, TimeSample& now, const View& view) {
        accumulator.add(gpu.device(), draw_over_traced_light(gpu, *now.render_scene, *now.lighting, view, image, {}));
        gpu.keep_alive();
    });
    return accumulator.take_mean();
}

}  // namespace tintype
