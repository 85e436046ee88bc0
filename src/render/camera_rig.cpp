#include "render/camera_rig.hpp"

#include "base/hash.hpp"
#include "base/sampling.hpp"
#include "render/accumulate.hpp"
#include "render/data_images.hpp"
#include "render/frame.hpp"
#include "render/lighting/bake.hpp"
#include "render/pass_plan.hpp"
#include "world/framing.hpp"

#include <algorithm>

namespace tintype {
namespace {

// The same shapes, unlit, with each point's movement from `earlier` to `later` as its colour.
Pose motion_as_color(const Pose& now, const Pose& earlier, const Pose& later) {
    static const Object plain_object;
    Pose pose{std::make_shared<Scene>(), now.time, now.parts, {}, {}, now.bounds};
    for (std::size_t i = 0; i < pose.parts.size(); ++i) {
        Part& part = pose.parts[i];
        const auto matches = [&](const Pose& other) {
            return other.parts.size() == now.parts.size() && other.parts[i].copy_count() == part.copy_count() &&
                   other.parts[i].mesh->positions.size() == part.mesh->positions.size();
        };
        const Part& from = matches(earlier) ? earlier.parts[i] : now.parts[i];
        const Part& to = matches(later) ? later.parts[i] : now.parts[i];
        Mesh mesh = *part.mesh;
        mesh.colors.assign(mesh.positions.size(), glm::vec4(1));
        if (part.instances) {
            std::vector<Instance> instances = *part.instances;
            for (std::size_t k = 0; k < instances.size(); ++k)
                instances[k].color = {glm::dvec3(to.transform * glm::dvec4((*to.instances)[k].transform[3]) -
                                                 from.transform * glm::dvec4((*from.instances)[k].transform[3])),
                                      1};
            part.instances = std::make_shared<std::vector<Instance>>(std::move(instances));
        } else {
            for (std::size_t k = 0; k < mesh.colors.size(); ++k)
                mesh.colors[k] = {transformed(to.transform, to.mesh->positions[k]) -
                                      transformed(from.transform, from.mesh->positions[k]),
                                  1};
        }
        mesh.key =
            content_hash({reinterpret_cast<const char*>(mesh.colors.data()), std::span(mesh.colors).size_bytes()}) +
            mesh.key;
        part.mesh = std::make_shared<Mesh>(std::move(mesh));
        part.material =
            std::make_shared<Material>(Material{.type = Unlit{}, .double_sided = part.material->double_sided});
        part.object = &plain_object;
    }
    return pose;
}

}  // namespace

CameraRig::CameraRig(World& world, Workshop& workshop, Rendering& findings)
    : world_(world), workshop_(workshop), findings_(findings), present_(make_moment(world.pose(), world.viewpoint())) {}

CameraRig::Moment CameraRig::make_moment(const Pose& pose, const Viewpoint& camera) {
    const int height = eye_size(*pose.scene).y / (pose.scene->camera.is_panorama() ? 2 : 1);
    return {camera,
            std::make_unique<Stage>(pose, camera, std::max(height, 1), workshop_,
                                    bake_on_the_spot(workshop_, pose, camera)),
            nullptr};
}

void CameraRig::light(Moment& moment, int samples, int variation) {
    const Stage& stage = *moment.stage;
    const Scene& scene = stage.scene();
    const Camera& camera = scene.camera;
    const bool looks_elsewhere =
        camera.is_panorama() || camera.stereo || camera.aperture > 0 || stage.any(&Drawable::reflects);
    RigSettings settings{{},        scene.environment,
                         scene.fog, {stage.view_settings(moment.camera, eye_size(scene)), looks_elsewhere},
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
    const bool is_blurred = scene.camera.shutter > 0 && workshop_.image.samples > 1;
    if (!is_blurred && !present_.rig) light(present_, workshop_.image.samples, 0);
    const Sample first = is_blurred ? Sample{.count = workshop_.image.samples}
                                    : plan_passes(stage(), *present_.rig, plate.size, workshop_.image.samples);
    const int count = first.count;
    const std::vector<glm::dvec2> offsets = pixel_sample_offsets(count, scene.seed);
    Accumulator accumulator(region, count, first.grid, findings_);
    for (int i = 0; i < count; ++i) {
        const Sample sample{i, count, offsets[i], first.grid, first.sharing};
        const Pose pose =
            is_blurred ? world_.pose_at(scene.time + scene.camera.shutter * interval_sample(i, count, 0)) : Pose{};
        Moment passing = is_blurred ? make_moment(pose, world_.viewpoint_in(pose)) : Moment{};
        Moment& moment = is_blurred ? passing : present_;
        if (is_blurred) light(moment, 1, i + 1);
        moment.rig->prepare(sample);
        const Viewpoint eye =
            plate.aim(moment.camera).shifted(disc_sample(i, count, 1) * (moment.stage->scene().camera.aperture / 2));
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
    LightRig unlit(workshop_, moving, {});
    unlit.prepare({});
    const View view = view_of(moving, plate.aim(present_.camera), plate, region, {});
    ImageF motion = workshop_.device().read(render_view(workshop_, moving, unlit, view).colors[0]);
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
