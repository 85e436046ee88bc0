#include "render/camera_rig.hpp"

#include "base/sampling.hpp"
#include "render/accumulate.hpp"
#include "render/data_images.hpp"
#include "render/frame.hpp"
#include "render/lighting/bake.hpp"
#include "render/motion_pose.hpp"
#include "render/pass_plan.hpp"
#include "world/framing.hpp"

#include <algorithm>

namespace tintype {
namespace {

// With a shutter too, the lens takes its points in order of time from a sequence that no count lines up with it.
glm::dvec2 lens_sample(int index, int count, bool with_shutter) {
    if (!with_shutter) return disc_sample(index, count, 1);
    const double rank = std::floor((interval_sample(index, count, 0) + 0.5) * count);
    const glm::dvec2 point = glm::fract(0.5 + rank * glm::dvec2(0.7548776662, 0.5698402910));  // Roberts's R2.
    const double angle = glm::two_pi<double>() * point.y;
    return std::sqrt(point.x) * glm::dvec2(std::cos(angle), std::sin(angle));
}

}  // namespace

CameraRig::CameraRig(World& world, Workshop& workshop, Rendering& findings)
    : world_(world), workshop_(workshop), findings_(findings), present_(make_moment(world.pose(), world.viewpoint())) {
    const Scene& scene = world.scene();
    if (scene.camera.shutter == 0 || workshop.image.samples == 1) return;
    const double opens = scene.time - scene.camera.shutter / 2, closes = scene.time + scene.camera.shutter / 2;
    contents_change_ = world.contents_change(opens, closes);
    is_blurred_ = contents_change_ || world.camera_moves(opens, closes);
}

CameraRig::Moment CameraRig::make_moment(const Pose& pose, const Viewpoint& camera) {
    const int height = eye_size(*pose.scene).y / (pose.scene->camera.is_panorama() ? 2 : 1);
    return {camera, pose.scene->camera,
            std::make_shared<Stage>(pose, camera, std::max(height, 1), workshop_,
                                    bake_on_the_spot(workshop_, pose, camera)),
            nullptr};
}

CameraRig::Moment CameraRig::moment_at(double time, Pose& pose) {
    if (contents_change_) {
        pose = world_.pose_at(time);
        return make_moment(pose, world_.viewpoint_in(pose));
    }
    auto [settings, viewpoint] = world_.camera_at(time);
    return {viewpoint, std::move(settings), present_.stage, nullptr};
}

void CameraRig::light(Moment& moment, int samples, int variation) {
    const Stage& stage = *moment.stage;
    const Scene& scene = stage.scene();
    const Camera& camera = moment.camera_settings;
    const bool looks_around = camera.is_panorama() || stage.any(&Drawable::reflects);
    const bool looks_elsewhere = looks_around || camera.stereo || camera.aperture > 0;
    RigSettings settings{
        {},        scene.environment,
        scene.fog, {stage.view_settings(moment.camera, eye_size(scene)), looks_elsewhere, looks_around},
        samples,   variation};
    std::ranges::remove_copy_if(stage.pose.lights, std::back_inserter(settings.lights), is_baked);
    if (settings.fog && camera.is_panorama()) settings.fog->distance = FogDistance::radial;
    // On a turntable the studio keeps its place beside the camera.
    if (settings.environment && settings.environment->is_studio())
        settings.environment->rotation += camera.turn.value_or(0);
    moment.rig = std::make_unique<LightRig>(workshop_, stage, std::move(settings));
}

View CameraRig::view_of(const Stage& stage, const Viewpoint& eye, const Plate& plate, Rect region, Sample sample) {
    ViewSettings settings = stage.view_settings(eye, {region.width, region.height});
    settings.corner = {region.x, plate.size.y - region.y - region.height};
    settings.whole_size = plate.size;
    settings.viewpoint = eye.cropped(glm::dvec2(settings.corner) / glm::dvec2(plate.size),
                                     glm::dvec2(settings.corner + settings.size) / glm::dvec2(plate.size));
    settings.sample = sample;
    settings.size *= sample.grid;
    settings.corner *= sample.grid;
    *settings.whole_size *= sample.grid;
    return {settings, stage.context};
}

View CameraRig::plain_view(const Plate& plate, Rect region) const {
    return view_of(stage(), plate.aim(present_.camera), plate, region, {});
}

ImageF CameraRig::mean_of_samples(const Plate& plate, Rect region, const std::function<void(int)>& on_samples) {
    const Scene& scene = world_.scene();
    if (!is_blurred_ && !present_.rig) light(present_, workshop_.image.samples, 0);
    const Sample first = is_blurred_ ? Sample{.count = workshop_.image.samples}
                                     : plan_passes(stage(), *present_.rig, plate.size, workshop_.image.samples);
    const int count = first.count;
    const std::vector<glm::dvec2> offsets = pixel_sample_offsets(count, scene.seed);
    Accumulator accumulator(region, count, first.grid, findings_);
    for (int i = 0; i < count; ++i) {
        const Sample sample{i, count, offsets[i], first.grid, first.sharing};
        Pose pose;
        Moment passing =
            is_blurred_ ? moment_at(scene.time + scene.camera.shutter * interval_sample(i, count, 0), pose) : Moment{};
        Moment& moment = is_blurred_ ? passing : present_;
        if (is_blurred_) light(moment, 1, i + 1);
        moment.rig->prepare(sample);
        const Viewpoint eye = plate.aim(moment.camera)
                                  .shifted(lens_sample(i, count, is_blurred_) * (moment.camera_settings.aperture / 2));
        accumulator.add(workshop_.device(), render_view(workshop_, *moment.stage, *moment.rig,
                                                        view_of(*moment.stage, eye, plate, region, sample)));
        workshop_.check_loops();
        on_samples(workshop_.image.samples / count);
    }
    return accumulator.take_mean();
}

DataImages CameraRig::data(const Plate& plate, Rect region) {
    return render_data_images(workshop_, stage(), plain_view(plate, region));
}

ImageF CameraRig::motion(const Plate& plate, Rect region, double shutter) {
    const double time = world_.scene().time;
    const std::array poses{world_.pose_at(time - shutter / 2), world_.pose_at(time + shutter / 2)};
    const std::array eyes{plate.aim(world_.viewpoint_in(poses[0])), plate.aim(world_.viewpoint_in(poses[1]))};
    const std::array to_eyes{eyes[0].from_world(), eyes[1].from_world()};

    const Pose colored = motion_as_color(world_.pose(), poses[0], poses[1]);
    const Stage moving(colored, present_.camera, plate.size.y, workshop_);
    const View view = view_of(moving, plate.aim(present_.camera), plate, region, {});
    ImageF motion = workshop_.device().read(render_view_data(workshop_, moving, view, Output::motion).colors[0]);
    const Raster<float> depths = render_data_images(workshop_, moving, view).depth;

    for (int y = 0; y < motion.height(); ++y) {
        for (int x = 0; x < motion.width(); ++x) {
            // A background colour or image does not move, and the environment lies far away.
            const bool is_hit = depths.at(x, y) > 0;
            const double depth = is_hit ? depths.at(x, y) : 1e4 * view.depth_range.y;
            const glm::dvec3 point = view.point_at({x + 0.5, motion.height() - y - 0.5}, depth);
            glm::dvec2 way(0);
            for (int end = 0; end < 2 && (is_hit || world_.scene().background.as<EnvironmentBackground>() != nullptr);
                 ++end) {
                const glm::dvec3 seen = transformed(to_eyes[end], point + glm::dvec3(motion.at(x, y)) * (end - 0.5));
                const glm::dvec2 window =
                    glm::dvec2(seen) / (eyes[end].orthographic ? 1 : std::max(-seen.z, 1e-3 * depth));
                way +=
                    (window - eyes[end].low) / (eyes[end].high - eyes[end].low) * glm::dvec2(plate.size) * (end - 0.5);
            }
            motion.at(x, y) = {way, depth, 0};
        }
    }
    return motion;
}

}  // namespace tintype
