#pragma once

#include "render/effects/backdrop.hpp"
#include "render/frame_loop/ground_shadow.hpp"
#include "render/frame_loop/image_plan.hpp"
#include "render/pipeline/simulation.hpp"
#include "world/world.hpp"

namespace tintype {

// Runs a plan's steps for each sample, and averages the images. Each sample has its own position in the pixel, on the
// lens and on the lights, and its own time in the shutter's interval. Steps that do not vary with those run once.
class SampleLoop {
public:
    // All must outlive it.
    SampleLoop(World& world, const DrawResources& resources, const Backdrop& backdrop, const ImagePlan& plan);

    // Runs the users' passes at the scene's time, through the pixels' centres, and returns what they wrote.
    PassOutputs run_centre();
    // The objects with those results. The first call runs the passes.
    const RenderScene& render_scene() { return centre().render_scene(); }

    // The mean of all samples in `region`. `on_progress` is called with the share of the work that a sample has added.
    using Progress = std::function<void(double)>;
    Picture integrate(const SubView& sub_view, Rect region, const Progress& on_progress);

    // Puts the ground behind the picture, if the scene has one. `earlier` is a frame before the scene's own.
    void put_ground(Picture& picture, const SubView& sub_view, const PipelineFrame* earlier = nullptr,
                    bool has_objects = true);

private:
    enum class Motion { none, camera, contents };  // What moves while the shutter is open.

    // One image of the built-in frame.
    struct Shot {
        const PipelineFrame& frame;
        LitScene& scene;
        const SubView& sub_view;
        Rect region;
        int samples;
        Motion motion;
        bool runs_passes;  // At other times, the passes run again. Otherwise the materials keep what they read.
    };
    using DrawSample = std::function<void(LitScene& scene, const View& view)>;

    // Time, jitter and lights.
    Motion motion_in(const PipelineFrame& frame, int samples);
    void move_scene(PipelineFrame& frame);
    PipelineFrame sample_of(const PipelineFrame& centre, Motion motion, int index, int count);

    // The built-in frame.
    LitScene& centre();
    std::unique_ptr<LitScene> build(const PipelineFrame& frame, const PassOutputs& outputs) const;
    void for_each_sample(const Shot& shot, int count, const DrawSample& draw);
    ImageF integrate_frame(const Shot& shot, const Progress& on_progress);
    ImageF integrate_traced(const Shot& shot, const Progress& on_progress);

    // Users' passes.
    PipelineFrame for_passes(PipelineFrame frame) const;
    void run_passes(const PipelineFrame& frame);
    void run_at_another_time(const PipelineFrame& frame);
    void run_varying_passes(const PipelineFrame& frame);
    void run_step(const CompiledPass& step, const PipelineFrame& frame);
    gl::Texture frame_for(const UserPass& pass, const PipelineFrame& frame, bool has_objects);
    ImageF as_window(ImageF light, ColorSpace color_space, const PipelineFrame& frame, bool has_objects);
    void turn_image_into_window(const PipelineFrame& frame);
    Picture integrate_passes(const Progress& on_progress);

    World& world_;
    DrawResources resources_;
    const Backdrop& backdrop_;
    const ImagePlan& plan_;
    const PipelineFrame still_;  // At the scene's time, through the pixels' centres.
    const Timeline timeline_;
    PipelineState state_;
    std::unique_ptr<LitScene> centre_;
    std::optional<PipelineFrame> last_run_;  // Of run_at_another_time().
    std::optional<GroundShadow> ground_;
    std::map<int, std::vector<glm::dvec2>> jitter_;  // By the number of samples.
    // The built-in frames that passes have read, by whether they have objects, their colour space and their frame.
    std::map<std::tuple<bool, ColorSpace, std::optional<int>>, gl::Texture> frames_;
};

}  // namespace tintype
