#include "render/film/scene_passes.hpp"

#include "base/sampling.hpp"
#include "render/bake/lightmap_baker.hpp"
#include "render/core/readback.hpp"
#include "render/effects/color_effects.hpp"
#include "render/film/sample_loop.hpp"
#include "render/pipeline/compute_passes.hpp"
#include "render/rays/traced_frame.hpp"
#include "render/rays/traced_image.hpp"

#include <utility>

namespace tintype {
namespace {

const PassOutputs no_outputs;

std::shared_ptr<const SceneSnapshot> borrowed(const SceneSnapshot& snapshot) {
    return {std::shared_ptr<void>(), &snapshot};
}

}  // namespace

ScenePasses::ScenePasses(World& world, const ImageResources& image_resources, Rendering& result)
    : PipelineHost(image_resources.builder.resources_of(world.scene(), no_outputs), world.scene().image.size()),
      world_(world), image_resources_(image_resources), rendering_(result),
      runner_(with_compute_passes(world.scene(), resources), *this, image_resources.checkpoints, world.sequence_key()) {
    const Camera& camera = world.scene().camera;
    if (draws_image() && world.scene().ground)
        throw bad_input(world.scene().location.error("the ground cannot go behind an image that passes draw",
                                                     R"(remove "ground")"));
    if (draws_image() && (camera.is_panorama() || camera.stereo))
        throw bad_input(camera.location.error("passes that draw the image cannot go with a panorama or with stereo",
                                              R"(give each eye a pass with its own "camera" and "viewport")"));
    image_resources.builder.run_passes = [this](const SceneSnapshot& snapshot, const Viewpoint& viewpoint) {
        return outputs_so_far_ != nullptr ? *outputs_so_far_ : result_at(snapshot, viewpoint).outputs;
    };
}

ScenePasses::~ScenePasses() {
    image_resources_.builder.run_passes = nullptr;
}

SceneSnapshot ScenePasses::shown_snapshot() const {
    SceneSnapshot snapshot = world_.snapshot();
    const std::set<const Object*> shown = runner_.shown_objects(snapshot);
    std::erase_if(snapshot.instances, [&](const MeshInstance& instance) { return !shown.contains(instance.object); });
    return snapshot;
}

double ScenePasses::earliest_time() const {
    return world_.scene().time - world_.scene().camera.shutter / 2;
}

const PipelineResult& ScenePasses::result_at(const SceneSnapshot& snapshot, const Viewpoint& camera) {
    if (!last_result_ || last_result_->first != snapshot.time)
        last_result_.emplace(snapshot.time, runner_.run({borrowed(snapshot), camera, snapshot.time}, earliest_time()));
    return last_result_->second;
}

ShaderValues ScenePasses::image(const std::function<void(int)>& on_samples) {
    const Scene& scene = world_.scene();
    const PipelineResult centre = result_at(world_.snapshot(), world_.viewpoint());
    gl::Device& device = resources.gpu.device();
    const ImageSettings& settings = image_resources_.builder.image();
    if (device.is_dry_run) return {{settings.width, settings.height, glm::vec4(0)}, centre.color_space};
    if (!settings.states_samples || settings.samples == 1)
        return {read_finite(device, centre.image.get(), {0, 0}, rendering_), centre.color_space};

    ImageF mean(image_size.x, image_size.y, glm::vec4(0));
    const std::vector<glm::dvec2> offsets = pixel_sample_offsets(settings.samples, scene.seed);
    const PipelineFrame still{borrowed(world_.snapshot()), world_.viewpoint(), scene.time};
    for (int i = 0; i < settings.samples; ++i) {
        const CameraSample sample = camera_sample(i, settings.samples, scene.camera.shutter > 0);
        PipelineFrame frame =
            scene.camera.shutter > 0 ? frame_at(scene.time + scene.camera.shutter * sample.time, still) : still;
        frame.camera = frame.camera.shifted(sample.lens * (scene.camera.aperture / 2));
        frame.jitter = offsets[i] / glm::dvec2(image_size);
        const ImageF drawn =
            read_finite(device, runner_.run_again(frame, earliest_time()).image.get(), {0, 0}, rendering_);
        // A window would clamp each sample.
        for (std::size_t k = 0; k < mean.count(); ++k)
            mean.data()[k] +=
                centre.color_space == ColorSpace::display ? glm::clamp(drawn.data()[k], 0.0F, 1.0F) : drawn.data()[k];
        on_samples(1);
    }
    for (glm::vec4& sum : mean.pixels()) sum /= float(settings.samples);
    return {std::move(mean), centre.color_space};
}

PipelineFrame ScenePasses::frame_at(double time, const PipelineFrame& last) {
    if (!world_.is_animated()) return {last.snapshot, world_.viewpoint(), time};
    const auto snapshot = std::make_shared<const SceneSnapshot>(world_.snapshot_at(time));
    return {snapshot, world_.viewpoint_in(*snapshot), time};
}

gl::Texture ScenePasses::built_in_frame(const SceneSnapshot& snapshot, const Viewpoint& camera, ColorSpace color_space,
                                        const PassOutputs& outputs) {
    const PassOutputs* before = std::exchange(outputs_so_far_, &outputs);
    const glm::ivec2 size = image_resources_.builder.image().size();
    const Rect all{0, 0, size.x, size.y};
    Picture picture{
        SampleLoop(world_, snapshot, camera, image_resources_.builder, image_resources_.lighting, rendering_)
            .integrate({size, [](const Viewpoint& eye) { return eye; }}, all,
                       [this](double) { resources.gpu.keep_alive(); }),
        all, size, snapshot.scene->image.encoding};
    outputs_so_far_ = before;
    image_resources_.backdrop.put_behind(picture);
    return upload_image(resources.gpu, shader_values(picture, color_space), true);
}

std::optional<gl::Texture> ScenePasses::find_image(const std::string& name, const SourceLocation&,
                                                   ColorSpace color_space, const PipelineFrame& frame,
                                                   const PassOutputs& outputs) {
    if (name != "@render") return std::nullopt;
    SceneSnapshot snapshot = *frame.snapshot;
    snapshot.time = frame.time;
    return built_in_frame(snapshot, frame.camera, color_space, outputs);
}

std::variant<glm::vec4, gl::Texture> ScenePasses::background(ColorSpace color_space, const PipelineFrame& frame) {
    const Scene& scene = *frame.snapshot->scene;
    if (scene.background.as<TransparentBackground>() != nullptr) return glm::vec4(0);
    if (scene.background.type)
        return built_in_frame({.scene = frame.snapshot->scene, .time = frame.time}, frame.camera, color_space,
                              no_outputs);
    return shader_values({.pixels = {1, 1, glm::vec4(scene.background.color, 1)}, .encoding = scene.image.encoding},
                         color_space)
        .at(0, 0);
}

gl::Target ScenePasses::draw_materials(const SceneSnapshot& snapshot, const ViewSettings& settings,
                                       const FrameOptions& options, const PassOutputs& outputs) {
    SceneBuilder& builder = image_resources_.builder;
    const PassOutputs* before = std::exchange(outputs_so_far_, &outputs);
    const auto render_scene = builder.build(
        snapshot, settings.viewpoint, settings.size.y,
        options.has_color ? bake_scene_lights(builder, image_resources_.lighting, snapshot, settings.viewpoint)
                          : SceneLightmaps());
    outputs_so_far_ = before;
    const View view(settings, render_scene->globals);
    if (!options.has_color) return render_depth(resources.gpu, *render_scene, view, options);
    const Traced traced = traced_light(*render_scene);
    SceneLighting lighting(
        image_resources_.lighting, *render_scene,
        lighting_settings(*render_scene, settings, Camera{.turn = snapshot.scene->camera.turn}, traced));
    lighting.prepare({});
    if (traced == Traced::nothing) return render_view(resources.gpu, *render_scene, lighting, view, options);
    const auto rays = make_ray_scene(image_resources_.lighting, builder.textures(), *render_scene, lighting);
    if (rays) lighting.set_relief_lights(rays->integrator.lighting().relief_positions);
    TracedImage image(resources.gpu, 1, rendering_);
    image.add(*render_scene, lighting, rays.get(), view, options);
    return draw_over_traced_light(resources.gpu, *render_scene, lighting, view, image.develop(), options);
}

}  // namespace tintype
