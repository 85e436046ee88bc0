#include "render/frame_loop/sample_loop.hpp"

#include "base/sampling.hpp"
#include "base/vectors.hpp"
#include "image/color.hpp"
#include "render/core/readback.hpp"
#include "render/effects/color_effects.hpp"
#include "render/frame_loop/accumulator.hpp"
#include "render/passes/aov_pass.hpp"
#include "render/pipeline/inspected_run.hpp"
#include "render/pipeline/pass_attachments.hpp"
#include "render/pipeline/pass_run.hpp"
#include "render/pipeline/step_inputs.hpp"
#include "render/rays/traced_frame.hpp"
#include "render/rays/traced_image.hpp"
#include "world/framing.hpp"

#include <algorithm>

#include <utility>

namespace tintype {

SampleLoop::SampleLoop(World& world, const DrawResources& resources, const Backdrop& backdrop, const ImagePlan& plan)
    : world_(world), resources_(resources), backdrop_(backdrop), plan_(plan),
      still_(PipelineFrame::of(world.snapshot(), world.viewpoint())), timeline_{world.sequence_key(),
                                                                                world.scene().time -
                                                                                    world.scene().camera.shutter / 2,
                                                                                std::bind_front(&SampleLoop::move_scene,
                                                                                                this)},
      state_{.plan = *plan.steps, .resources = resources, .images = {{"@render", {}}}} {}

Picture SampleLoop::integrate(const SubView& sub_view, Rect region, const Progress& on_progress) {
    LitScene& scene = centre();
    if (state_.plan.is_drawn_by_passes()) return integrate_passes(on_progress);
    const int samples = plan_.image_samples;
    return {integrate_frame({still_, scene, sub_view, region, samples, motion_in(still_, samples), true}, on_progress),
            region, sub_view.size, world_.scene().image.encoding};
}

SampleLoop::Motion SampleLoop::motion_in(const PipelineFrame& frame, int samples) {
    const double shutter = frame.snapshot->scene->camera.shutter;
    if (shutter == 0 || samples == 1) return Motion::none;
    const double opens = frame.time - shutter / 2, closes = frame.time + shutter / 2;
    return world_.contents_change(opens, closes) ? Motion::contents
           : world_.camera_moves(opens, closes)  ? Motion::camera
                                                 : Motion::none;
}

void SampleLoop::move_scene(PipelineFrame& frame) {
    const auto snapshot =
        std::make_shared<SceneSnapshot>(world_.is_animated() ? world_.snapshot_at(frame.time) : world_.snapshot());
    snapshot->time = frame.time;
    frame.snapshot = snapshot;
    frame.camera = world_.is_animated() ? world_.viewpoint_in(*snapshot) : world_.viewpoint();
}

PipelineFrame SampleLoop::sample_of(const PipelineFrame& centre, Motion motion, int index, int count) {
    const Scene& scene = *centre.snapshot->scene;
    // A simulation takes the samples in the order of their times, so that it steps to each frame only once.
    if (motion != Motion::none && state_.plan.history.has_first_frame())
        for (const int rank = std::exchange(index, 0);
             int((camera_sample(index, count, true).time + 0.5) * count) != rank;)
            ++index;
    const CameraSample taken = camera_sample(index, count, motion != Motion::none);
    PipelineFrame frame = centre;
    std::vector<glm::dvec2>& jitter = jitter_[count];
    if (jitter.empty()) jitter = pixel_sample_offsets(count, scene.seed);
    frame.sample = {index, count, jitter[index]};
    frame.lens = taken.lens;
    if (motion != Motion::none) frame.time += scene.camera.shutter * taken.time;
    if (motion == Motion::contents) move_scene(frame);
    return frame;
}

PassOutputs SampleLoop::run_centre() {
    if (const int count = plan_.image_samples; state_.plan.is_drawn_by_passes() && count > 1) {
        state_.reset();
        state_.variation = find_variation(state_, for_passes(sample_of(still_, Motion::none, 0, count)),
                                          for_passes(sample_of(still_, Motion::none, 1, count)));
    }
    run_passes(still_);
    return state_.without_image();
}

LitScene& SampleLoop::centre() {
    if (!centre_) centre_ = build(still_, run_centre());
    return *centre_;
}

std::unique_ptr<LitScene> SampleLoop::build(const PipelineFrame& frame, const PassOutputs& outputs) const {
    const Scene& scene = *frame.snapshot->scene;
    const int height = eye_size(scene).y / (scene.camera.is_panorama() ? 2 : 1);
    return std::make_unique<LitScene>(resources_, frame.snapshot, frame.camera, std::max(height, 1), outputs);
}

void SampleLoop::for_each_sample(const Shot& shot, int count, const DrawSample& draw) {
    for (int i = 0; i < count; ++i) {
        PipelineFrame frame = sample_of(shot.frame, shot.motion, i, count);
        std::unique_ptr<LitScene> moved;
        if (shot.motion == Motion::contents) {
            if (shot.runs_passes) run_at_another_time(PipelineFrame{frame.snapshot, frame.camera, frame.time});
            moved = build(frame, shot.runs_passes ? state_.without_image() : shot.scene.render_scene().outputs);
        }
        Camera camera = frame.snapshot->scene->camera;
        if (shot.motion == Motion::camera) std::tie(camera, frame.camera) = world_.camera_at(frame.time);
        LitScene& scene = moved ? *moved : shot.scene;
        const RenderScene& render_scene = scene.render_scene();
        if (!scene.is_lit() || shot.motion == Motion::camera)
            scene.light_for(render_scene.view_settings(frame.camera, eye_size(render_scene.scene())), camera);
        scene.lighting().prepare(frame.sample);
        const Viewpoint eye = shot.sub_view.aim(frame.camera).shifted(frame.lens * (camera.aperture / 2));
        draw(scene, tile_view(render_scene, eye, shot.sub_view, shot.region, frame.sample));
        resources_.gpu.check_loops();
    }
}

ImageF SampleLoop::integrate_frame(const Shot& shot, const Progress& on_progress) {
    if (shot.scene.traced() != Traced::nothing) return integrate_traced(shot, on_progress);
    Accumulator accumulator(shot.region, shot.samples, resources_.result);
    for_each_sample(shot, shot.samples, [&](LitScene& scene, const View& view) {
        accumulator.add(resources_.gpu.device(), scene.draw(view));
        on_progress(1.0 / shot.samples);
    });
    return accumulator.take_mean();
}

ImageF SampleLoop::integrate_traced(const Shot& shot, const Progress& on_progress) {
    RenderContext& gpu = resources_.gpu;
    const SceneSnapshot& snapshot = *shot.frame.snapshot;
    // Many samples are asked for to refine the environment's shadows, which paths do. Edges need only some of them.
    const int enough_for_edges = std::max(shot.samples / 8, 16);
    const bool only_edges_vary = shot.scene.traced() == Traced::environment && shot.motion == Motion::none &&
                                 snapshot.scene->camera.aperture == 0 &&
                                 std::ranges::none_of(snapshot.lights, &Light::has_soft_shadow);
    const int count = only_edges_vary ? std::min(shot.samples, enough_for_edges) : shot.samples;

    TracedImage traced(gpu, count, resources_.result);
    for_each_sample(shot, count, [&](LitScene& scene, const View& view) {
        const trace::LitShapes& rays = scene.rays(view.sample.index, shot.motion == Motion::contents ? count : 1);
        traced.add(scene.render_scene(), scene.lighting(), rays, view);
        on_progress(1.0 / count);
    });
    ImageF image = traced.develop();
    if (!shot.scene.render_scene().any(is_drawn_over_traced_light)) {
        image.flip_rows();
        return image;
    }
    Accumulator accumulator(shot.region, count, resources_.result);
    for_each_sample(shot, count, [&](LitScene& scene, const View& view) {
        accumulator.add(gpu.device(),
                        draw_over_traced_light(gpu, scene.render_scene(), scene.lighting(), view, image, {}));
        gpu.keep_alive();
    });
    return accumulator.take_mean();
}

PipelineFrame SampleLoop::for_passes(PipelineFrame frame) const {
    frame.aim = plan_.passes_view.aim;
    if (frame.sample.count == 1 || std::ranges::none_of(frame.snapshot->lights, &Light::has_soft_shadow)) return frame;
    const auto moved = std::make_shared<SceneSnapshot>(*frame.snapshot);
    auto lights = vector_of(moved->lights, [](const Light& light) { return LightInstance{light}; });
    jitter_lights(lights, frame.sample, moved->bounds.centre());
    std::ranges::transform(lights, moved->lights.begin(), &LightInstance::light);
    frame.with_moved_lights = moved;
    return frame;
}

void SampleLoop::run_passes(const PipelineFrame& frame) {
    run_through_frames(state_, for_passes(frame), timeline_, std::bind_front(&SampleLoop::run_step, this));
}

// The first call starts again, so that the centre keeps its targets.
void SampleLoop::run_at_another_time(const PipelineFrame& frame) {
    const auto moves_a_pass = [](const Track& track) { return track.target.starts_with("/passes"); };
    const std::optional<PipelineFrame> before = std::exchange(last_run_, for_passes(frame));
    if (!before || (state_.plan.history.has_first_frame() && before->number() != frame.number()) ||
        std::ranges::any_of(world_.scene().animation, moves_a_pass))
        return run_passes(frame);
    state_.scenes.clear();
    state_.variation = find_variation(state_, *before, *last_run_);
    run_varying_passes(frame);
}

void SampleLoop::run_varying_passes(const PipelineFrame& frame) {
    if (state_.variation.has_feedback) return run_passes(frame);
    run_frame(state_, for_passes(frame), state_.variation.steps, std::bind_front(&SampleLoop::run_step, this));
}

void SampleLoop::run_step(const CompiledPass& step, const PipelineFrame& frame) {
    const PipelineFrame seen = frame.seen_by(step.pass);
    const Scene& scene = *seen.snapshot->scene;
    const UserPass& pass = step.settings_in(scene);
    state_.images["@render"] = step.reads_image("@render", state_.shaders().inspector != nullptr)
                                   ? StoredTexture(frame_for(pass, seen, true))
                                   : StoredTexture();
    if (step.layout.draws_image() && !step.draws_light && state_.image_is_light &&
        state_.outputs.textures.contains(image_target))
        turn_image_into_window(seen);
    if (PassAttachments(state_, step, pass).needs_background()) {
        const Picture color{.pixels = {1, 1, glm::vec4(scene.background.color, 1)}, .encoding = scene.image.encoding};
        if (step.draws_light || (scene.background.as<TransparentBackground>() != nullptr && !scene.ground))
            state_.background = glm::vec4(0);
        else if (scene.background.type || scene.ground)
            state_.background = frame_for(pass, seen, false);
        else
            state_.background = shader_values(color, pass.inputs.color_space).at(0, 0);
    }
    run_pass(state_, step, frame);
}

// It has all its own samples, so every sample of the passes gets the one that the first has drawn.
gl::Texture SampleLoop::frame_for(const UserPass& pass, const PipelineFrame& frame, bool has_objects) {
    const std::optional<int> number = frame.earlier_number();
    std::erase_if(frames_, [&](const auto& entry) { return get<2>(entry.first) && get<2>(entry.first) != number; });
    gl::Texture& texture = frames_[{has_objects, pass.inputs.color_space, number}];
    if (texture) return texture;

    SceneSnapshot snapshot = has_objects ? *frame.snapshot : SceneSnapshot{.scene = frame.snapshot->scene};
    snapshot.time = frame.time;
    const PipelineFrame own = PipelineFrame::of(snapshot, frame.camera);
    const Motion motion = has_objects ? motion_in(own, plan_.frame_samples) : Motion::none;
    const Rect all{0, 0, plan_.passes_view.size.x, plan_.passes_view.size.y};
    const InspectedRun inspected(state_, frame);
    ImageF light = integrate_frame(
        {own, *build(own, state_.without_image()), plan_.passes_view, all, plan_.frame_samples, motion, false},
        [this](double) { resources_.gpu.keep_alive(); });
    inspected.end();
    return texture = upload_image(resources_.gpu,
                                  as_window(std::move(light), pass.inputs.color_space, frame, has_objects), true);
}

// Puts the ground and the background behind the light, and converts it to what a shader reads and writes.
ImageF SampleLoop::as_window(ImageF light, ColorSpace color_space, const PipelineFrame& frame, bool has_objects) {
    const glm::ivec2 size = light.size();
    Picture picture{std::move(light), {0, 0, size.x, size.y}, size, world_.scene().image.encoding};
    if (!state_.plan.covers_background)
        put_ground(picture, plan_.passes_view, frame.last != nullptr ? &frame : nullptr, has_objects);
    backdrop_.put_behind(picture);
    return shader_values(picture, color_space);
}

// A NaN or an infinity stays, to be reported if it reaches the finished image.
void SampleLoop::turn_image_into_window(const PipelineFrame& frame) {
    const gl::Texture& image = state_.outputs.textures.at(image_target).get();
    const ImageF light = resources_.gpu.device().read(image);
    ImageF values = as_window(light.clone(), state_.plan.image_color_space.value(), frame, true);
    const auto keep = [](glm::vec4 raw, glm::vec4 value) {
        return glm::mix(value, raw, glm::isnan(raw) || glm::isinf(raw));
    };
    std::ranges::transform(light.pixels(), values.pixels(), values.data(), keep);
    image.copy_from(upload_image(resources_.gpu, std::move(values), false));
}

void SampleLoop::put_ground(Picture& picture, const SubView& sub_view, const PipelineFrame* earlier, bool has_objects) {
    if (!world_.scene().ground) return;
    const PipelineFrame& frame = earlier != nullptr ? *earlier : still_;
    const SceneSnapshot shown = state_.plan.shown_part(*frame.snapshot);
    const auto built = centre_ && earlier == nullptr && !state_.plan.is_drawn_by_passes()
                           ? nullptr
                           : build_scene(resources_, shown.instances.empty() ? *frame.snapshot : shown, frame.camera,
                                         sub_view.size.y, state_.outputs);
    const RenderScene& scene = built ? *built : centre_->render_scene();
    const View view = tile_view(scene, sub_view.aim(frame.camera), sub_view, picture.region);
    if (!ground_ || earlier != nullptr) ground_.emplace(resources_.gpu, scene, world_.ground_height());
    ground_->put_behind(picture, view, [&] { return has_objects ? render_aovs(resources_.gpu, scene, view) : Aovs(); });
    if (earlier != nullptr) ground_.reset();
}

Picture SampleLoop::integrate_passes(const Progress& on_progress) {
    const Scene& scene = world_.scene();
    const int count = plan_.image_samples;
    const Rect all{0, 0, plan_.passes_view.size.x, plan_.passes_view.size.y};
    const Motion motion = motion_in(still_, count);
    const std::optional<ColorSpace> color_space = state_.plan.image_color_space;
    const bool is_transparent = scene.background.as<TransparentBackground>() != nullptr;
    // A window averages the display values along an edge. But blurs and built-in materials average light.
    const auto uses_materials = [](const CompiledPass& step) {
        return step.uses_materials() && step.layout.draws_image();
    };
    const bool clamps = count > 1 && color_space == ColorSpace::display, weighs = count > 1 && is_transparent;
    const bool decodes =
        clamps && (scene.needs_many_samples() || std::ranges::any_of(state_.plan.steps, uses_materials));
    const auto convert = [&, display = Display(scene.image.encoding)](glm::vec4 value) {
        if (clamps) value = glm::clamp(value, 0.0F, 1.0F);
        if (decodes) value = {display.decode(glm::vec3(value) + half_rounds_up), value.a};
        return weighs ? premultiplied(value) : value;
    };
    Accumulator accumulator(all, count, resources_.result, color_space ? convert : Accumulator::Convert());
    for (int i = 0; i < count; ++i) {
        // A single sample is the one through the centres, which has been drawn.
        if (motion != Motion::none)
            run_at_another_time(sample_of(still_, motion, i, count));
        else if (count > 1)
            run_varying_passes(sample_of(still_, motion, i, count));
        accumulator.add(resources_.gpu.device(), {.colors = {state_.outputs.textures.at(image_target).get()}});
        on_progress(1.0 / count);
    }
    Picture picture{accumulator.take_mean(), all, plan_.passes_view.size,
                    scene.image.encoding,    {},  color_space.has_value()};
    if (!color_space) return picture;
    if (weighs) std::ranges::transform(picture.pixels.pixels(), picture.pixels.data(), unpremultiplied);
    // For effects, an image on an opaque background is opaque, as it is in a window.
    take_shader_values(picture, std::move(picture.pixels), decodes ? ColorSpace::linear : *color_space,
                       scene.effects.empty() || is_transparent);
    return picture;
}

}  // namespace tintype
