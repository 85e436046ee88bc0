#include "render/sample_loop.hpp"

#include "base/sampling.hpp"
#include "render/accumulate.hpp"
#include "render/aov_pass.hpp"
#include "render/frame.hpp"
#include "render/lighting/bake.hpp"
#include "render/motion_pose.hpp"
#include "render/pass_plan.hpp"
#include "world/framing.hpp"

#include <algorithm>

namespace tintype {

SampleLoop::SampleLoop(World& world, Workshop& workshop, Rendering& findings)
    : world_(world), workshop_(workshop), findings_(findings),
      at_scene_time_(make_time_sample(world.snapshot(), world.viewpoint())) {
    const Scene& scene = world.scene();
    if (scene.camera.shutter == 0 || workshop.image.samples == 1) return;
    const double opens = scene.time - scene.camera.shutter / 2, closes = scene.time + scene.camera.shutter / 2;
    contents_change_ = world.contents_change(opens, closes);
    is_blurred_ = contents_change_ || world.camera_moves(opens, closes);
}

SampleLoop::TimeSample SampleLoop::make_time_sample(const SceneSnapshot& snapshot, const Viewpoint& camera) {
    const int height = eye_size(*snapshot.scene).y / (snapshot.scene->camera.is_panorama() ? 2 : 1);
    return {camera, snapshot.scene->camera,
            std::make_shared<RenderScene>(snapshot, camera, std::max(height, 1), workshop_,
                                          bake_scene_lights(workshop_, snapshot, camera)),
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

void SampleLoop::set_up_lighting(TimeSample& time_sample, int samples, int variation) {
    const RenderScene& render_scene = *time_sample.render_scene;
    const Scene& scene = render_scene.scene();
    const Camera& camera = time_sample.camera_settings;
    const bool looks_around = camera.is_panorama() || render_scene.any(&Drawable::reflects);
    const bool looks_elsewhere = looks_around || camera.stereo || camera.aperture > 0;
    LightingSettings settings{
        {},        scene.environment,
        scene.fog, {render_scene.view_settings(time_sample.camera, eye_size(scene)), looks_elsewhere, looks_around},
        samples,   variation};
    std::ranges::remove_copy_if(render_scene.snapshot.lights, std::back_inserter(settings.lights), is_baked);
    if (settings.fog && camera.is_panorama()) settings.fog->distance = FogDistance::radial;
    // On a turntable the studio keeps its place beside the camera.
    if (settings.environment && settings.environment->is_studio())
        settings.environment->rotation += camera.turn.value_or(0);
    time_sample.lighting = std::make_unique<SceneLighting>(workshop_, render_scene, std::move(settings));
}

View SampleLoop::view_of(const RenderScene& render_scene, const Viewpoint& eye, const SubView& sub_view, Rect region,
                         Sample sample) {
    ViewSettings settings = render_scene.view_settings(eye, {region.width, region.height});
    settings.corner = {region.x, sub_view.size.y - region.y - region.height};
    settings.whole_size = sub_view.size;
    settings.viewpoint = eye.cropped(glm::dvec2(settings.corner) / glm::dvec2(sub_view.size),
                                     glm::dvec2(settings.corner + settings.size) / glm::dvec2(sub_view.size));
    settings.sample = sample;
    settings.size *= sample.grid;
    settings.corner *= sample.grid;
    *settings.whole_size *= sample.grid;
    return {settings, render_scene.globals};
}

View SampleLoop::plain_view(const SubView& sub_view, Rect region) const {
    return view_of(render_scene(), sub_view.aim(at_scene_time_.camera), sub_view, region, {});
}

ImageF SampleLoop::integrate(const SubView& sub_view, Rect region, const std::function<void(int)>& on_samples) {
    const Scene& scene = world_.scene();
    if (!is_blurred_ && !at_scene_time_.lighting) set_up_lighting(at_scene_time_, workshop_.image.samples, 0);
    const Sample first =
        is_blurred_ ? Sample{.count = workshop_.image.samples}
                    : plan_passes(render_scene(), *at_scene_time_.lighting, sub_view.size, workshop_.image.samples);
    const int count = first.count;
    const std::vector<glm::dvec2> offsets = pixel_sample_offsets(count, scene.seed);
    Accumulator accumulator(region, count, first.grid, findings_);
    for (int i = 0; i < count; ++i) {
        const Sample sample{i, count, offsets[i], first.grid, first.sharing};
        const CameraSample camera = camera_sample(i, count, is_blurred_);
        SceneSnapshot snapshot;
        TimeSample in_shutter =
            is_blurred_ ? time_sample_at(scene.time + scene.camera.shutter * camera.time, snapshot) : TimeSample{};
        TimeSample& time_sample = is_blurred_ ? in_shutter : at_scene_time_;
        if (is_blurred_) set_up_lighting(time_sample, 1, i + 1);
        time_sample.lighting->prepare(sample);
        const Viewpoint eye =
            sub_view.aim(time_sample.camera).shifted(camera.lens * (time_sample.camera_settings.aperture / 2));
        accumulator.add(workshop_.device(),
                        render_view(workshop_, *time_sample.render_scene, *time_sample.lighting,
                                    view_of(*time_sample.render_scene, eye, sub_view, region, sample)));
        workshop_.check_loops();
        on_samples(workshop_.image.samples / count);
    }
    return accumulator.take_mean();
}

Aovs SampleLoop::data(const SubView& sub_view, Rect region) {
    return render_aovs(workshop_, render_scene(), plain_view(sub_view, region));
}

ImageF SampleLoop::motion(const SubView& sub_view, Rect region, double shutter) {
    const double time = world_.scene().time;
    const std::array snapshots{world_.snapshot_at(time - shutter / 2), world_.snapshot_at(time + shutter / 2)};
    const std::array eyes{sub_view.aim(world_.viewpoint_in(snapshots[0])),
                          sub_view.aim(world_.viewpoint_in(snapshots[1]))};
    const std::array to_eyes{eyes[0].from_world(), eyes[1].from_world()};

    const SceneSnapshot colored = motion_as_color(world_.snapshot(), snapshots[0], snapshots[1]);
    const RenderScene moving(colored, at_scene_time_.camera, sub_view.size.y, workshop_);
    const View view = view_of(moving, sub_view.aim(at_scene_time_.camera), sub_view, region, {});
    ImageF motion = workshop_.device().read(render_view_data(workshop_, moving, view, Output::motion).colors[0]);
    const Raster<float> depths = render_aovs(workshop_, moving, view).depth;

    for (int y = 0; y < motion.height(); ++y) {
        for (int x = 0; x < motion.width(); ++x) {
            // A background colour or image does not move, and the environment lies far away.
            const bool is_hit = depths.at(x, y) > 0;
            const double depth = is_hit ? depths.at(x, y) : 1e4 * view.depth_range.y;
            const glm::dvec3 point = view.point_at({x + 0.5, motion.height() - y - 0.5}, depth);
            glm::dvec2 velocity(0);
            for (int end = 0; end < 2 && (is_hit || world_.scene().background.as<EnvironmentBackground>() != nullptr);
                 ++end) {
                const glm::dvec3 seen = transformed(to_eyes[end], point + glm::dvec3(motion.at(x, y)) * (end - 0.5));
                const glm::dvec2 window =
                    glm::dvec2(seen) / (eyes[end].orthographic ? 1 : std::max(-seen.z, 1e-3 * depth));
                velocity += (window - eyes[end].low) / (eyes[end].high - eyes[end].low) * glm::dvec2(sub_view.size) *
                            (end - 0.5);
            }
            motion.at(x, y) = {velocity, depth, 0};
        }
    }
    return motion;
}

}  // namespace tintype
