#include "render/frame_loop/image_plan.hpp"

#include "base/limits.hpp"
#include "render/effects/chain.hpp"
#include "render/effects/user_effects.hpp"
#include "render/pipeline/compute_passes.hpp"
#include "render/pipeline/step_inputs.hpp"
#include "trace/denoiser.hpp"
#include "world/framing.hpp"

#include <algorithm>

namespace tintype {
namespace {

// Passes that draw the image take one sample, as a window does, unless the scene asks for more or needs more. Passes
// that only change the built-in frame do not need more, since that has its own.
bool takes_one_sample(const Scene& scene, const PipelinePlan& plan) {
    const auto draws_geometry = [](const CompiledPass& step) { return step.pass.draws != DrawKind::screen; };
    const bool is_users = !plan.steps.back().pass.location().pointer.empty();
    const bool needs_more =
        scene.needs_many_samples() && (std::ranges::any_of(plan.steps, draws_geometry) || !plan.reads("@render"));
    return is_users && !scene.image.states_samples && !needs_more;
}

}  // namespace

std::vector<Eye> eyes_of(const Scene& scene) {
    const glm::ivec2 whole = scene.image.size();
    const std::optional<Stereo>& stereo = scene.camera.stereo;
    if (!stereo) return {{{whole}}};
    const auto aim = [&stereo](double side) {
        return [&stereo, side](const Viewpoint& camera) {
            return camera.shifted({side * stereo->separation.value_or(camera.focus_distance / 30) / 2, 0});
        };
    };
    const glm::ivec2 first = eye_size(scene);
    if (stereo->layout == StereoLayout::anaglyph)
        return {{{whole, aim(1)}}, {{whole, aim(-1)}, {0, 0}, {true, false, false, false}}};
    const glm::ivec2 corner =
        stereo->layout == StereoLayout::side_by_side ? glm::ivec2(first.x, 0) : glm::ivec2(0, first.y);
    return {{{first, aim(-1)}}, {{whole - corner, aim(1)}, corner}};
}

ImagePlan::ImagePlan(const ShaderResources& resources, const Eye& eye, std::optional<int> samples)
    : passes_view{resources.scene.image.size()}, frame_samples(samples.value_or(resources.scene.image.samples)) {
    const Scene& scene = resources.scene;
    const Pipeline passes = with_compute_passes(scene, resources);
    if (steps.emplace(passes, resources, passes_view.size).is_drawn_by_passes()) {
        if (scene.camera.is_panorama())
            scene.camera.location.fail("passes that draw the image cannot go with a panorama",
                                       "draw a cube target, and read that in a last pass");
        passes_view = eye.sub_view;
        if (passes_view.size != steps->size) steps.emplace(passes, resources, passes_view.size);
    }
    image_samples = takes_one_sample(scene, *steps) ? 1 : frame_samples;
    resources.textures.samples = steps->reads("@render") ? frame_samples : image_samples;
}

std::vector<Tile> plan_tiles(const ImagePlan& plan, const RenderScene& render_scene, const Eye& eye, int tile_side) {
    const Scene& scene = render_scene.scene();
    const glm::ivec2 size = eye.sub_view.size;
    constexpr int line_margin = 34;  // A wide point or line is clipped whole once its centre leaves the tile.
    const bool is_traced = traced_light(render_scene) != Traced::nothing;
    const int refraction_margin = render_scene.any(&Drawable::refracts) ? scene.image.height / 8 : 0;
    const int margin = reach_of_effects(scene, scene.image.height) +
                       (is_traced ? trace::denoiser_reach : line_margin + refraction_margin);
    if (tile_side == 0 && is_traced) tile_side = traced_tile_side(eye_size(scene));

    const Rect all{0, 0, size.x, size.y};
    const bool is_panorama = scene.camera.is_panorama();
    std::vector<Tile> tiles = is_panorama || plan.steps->is_drawn_by_passes()
                                  ? std::vector<Tile>{{all, all}}
                                  : split_into_tiles(size, margin, tile_side);
    for (const auto& [kept, drawn] : tiles)
        if (std::max(drawn.width, drawn.height) > limits::texture_side ||
            std::int64_t{drawn.width} * drawn.height > limits::drawn_pixels)
            scene.location.fail(is_panorama ? "a panorama cannot be drawn in tiles, so it cannot be this large"
                                            : "the effects reach too far for an image of this size",
                                "see docs/limits.md");
    return tiles;
}

bool check_image(World& world, const DrawResources& resources) {
    const Scene& scene = world.scene();
    const Eye eye = eyes_of(scene)[0];
    const ImagePlan plan(resources, eye);
    const PipelineFrame frame = PipelineFrame::of(world.snapshot(), world.viewpoint());
    PipelineState state{.plan = *plan.steps, .resources = resources, .images = {{"@render", {}}}};
    state.reset();
    check_passes(state, frame);

    LitScene objects(resources, frame.snapshot, frame.camera, eye.sub_view.size.y, state.outputs,
                     LitScene::BakedLights::left_out);
    const RenderScene& render_scene = objects.render_scene();
    const View whole(render_scene.view_settings(frame.camera, eye.sub_view.size), render_scene.globals);
    if (!plan.steps->is_drawn_by_passes() || plan.steps->reads("@render")) {
        objects.light_for(whole, scene.camera);
        objects.check(whole);
    }
    const Rect tile = plan_tiles(plan, render_scene, eye, 0)[0].drawn;
    check_user_effects(resources, render_scene, tile_view(render_scene, frame.camera, eye.sub_view, tile));
    return plan.steps->is_drawn_by_passes();
}

}  // namespace tintype
