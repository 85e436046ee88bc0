#include "render/pipeline/material_draw.hpp"

#include "render/pipeline/pass_checks.hpp"
#include "render/pipeline/pass_view.hpp"
#include "render/user_shaders/user_draw.hpp"

#include <algorithm>

namespace tintype {
namespace {

// The frame starts with the pass's depth, so that translucent surfaces are hidden by what earlier passes drew.
gl::Texture starting_depth(RenderContext& gpu, glm::ivec2 size, const gl::Texture& shared, glm::ivec2 corner) {
    const gl::Target start{.depth = gpu.scratch({.size = size, .format = gl::Format::depth32f})};
    gpu.device().clear(start, {.depth = 1});
    if (!shared) return start.depth;
    ShaderOptions options;
    options.define("DEPTH_ONLY").set("u_depth", shared, nearest_clamp).set("u_shift", corner);
    gpu.draw_fullscreen("outputs/composite.frag", {&options}, start, gl::Blend::none, {.write = true});
    return start.depth;
}

void check_drawable(const Drawable& drawable, const CompiledPass& compiled, const Pipeline& pipeline) {
    const UserPass& pass = compiled.pass;
    const PassLayout& layout = compiled.layout;
    if (drawable.user_program != nullptr) {
        if (!layout.colors.empty()) check_outputs(pass, layout, pipeline, *drawable.user_program, false);
        return;
    }
    const PassState& state = pass.state;
    if (state.wireframe || state.clockwise || state.line_width || state.clip_distances ||
        compiled.depth_state(pass).clamp)
        state.location.fail(
            R"(built-in materials take no "wireframe", "clockwise", "line_width", "clip_distances" or depth "clamp")");
    if (layout.has_color() && !layout.draws_image() &&
        gl::traits_of(first_target(layout, pipeline)->format).is_integer())
        pass.location().fail("built-in materials write floats, which do not fit a target of integers");
}

// The pass's objects, in its order. They are lit unless it draws only depth.
std::shared_ptr<LitScene> scene_of(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame,
                                   const ViewSettings& view, LitScene::BakedLights baked) {
    const SceneSnapshot& whole = *frame.snapshot;
    const UserPass& pass = compiled.settings_in(*whole.scene);
    SceneSnapshot part{whole.scene, frame.time, {}, whole.lights, {}, whole.bounds};
    for (const MeshInstance* instance : drawn_instances(pass, whole)) part.instances.push_back(*instance);
    auto scene = std::make_shared<LitScene>(state.resources, std::make_shared<SceneSnapshot>(std::move(part)),
                                            view.viewpoint, view.size.y, state.outputs, baked);
    const RenderScene& render_scene = scene->render_scene();
    for (const auto& drawable : render_scene.drawables) check_drawable(*drawable, compiled, state.plan.pipeline);
    const auto takes_light = [](const Drawable& one) { return one.user_program == nullptr || one.user_shadow_map; };
    if (!compiled.draws_light && (!compiled.layout.has_color() || !render_scene.any(takes_light))) return scene;
    Camera camera = whole.scene->camera;  // The studio turns with it.
    camera.type = Perspective();
    if (pass.camera) camera.aperture = pass.camera->aperture;
    scene->light_for(view, camera);
    return scene;
}

// Draws the instances that `options` chooses as a frame, and composites it into the first output.
void draw_built_in(const PipelineState& state, const CompiledPass& compiled, LitScene& scene, const Pass& pass,
                   const UserPass& settings, FrameOptions options) {
    RenderContext& gpu = state.gpu();
    const glm::ivec2 corner(settings.viewport.value_or(glm::ivec4(0)));
    const bool shares_depth = pass.target.depth && pass.target.depth.spec().layout == gl::TextureType::texture_2d &&
                              pass.target.level == 0 &&
                              (pass.depth.test == gl::Compare::less || pass.depth.test == gl::Compare::less_equal);
    const gl::Texture before =
        starting_depth(gpu, pass.view.size, shares_depth ? pass.target.depth : gl::Texture(), corner);
    options.depth = before.clone();
    options.cull = pass.cull;
    options.polygon_offset = pass.depth.offset;
    const gl::Target drawn = scene.is_lit()
                                 ? scene.draw(pass.view, options)
                                 : render_surface_data(gpu, scene.render_scene(), pass.view, Output::shadow, options);

    ShaderOptions copy;
    copy.define_if(compiled.layout.draws_image() && !compiled.draws_light &&
                       settings.inputs.color_space == ColorSpace::display &&
                       scene.render_scene().scene().image.encoding == Encoding::srgb,
                   "TO_DISPLAY")
        .set("u_image", drawn.colors[0], nearest_clamp)
        .set("u_depth", drawn.depth, nearest_clamp)
        .set("u_depth_before", before, nearest_clamp)
        .set("u_shift", -corner);
    gl::Target first = pass.target;
    first.colors.resize(std::min<std::size_t>(first.colors.size(), 1));
    const gl::Program& program =
        gpu.program({{gl::Stage::vertex, "fullscreen.vert"}, {gl::Stage::fragment, "outputs/composite.frag"}}, {&copy});
    gl::Draw composite =
        draw_with_state(program, first, settings,
                        {.test = shares_depth ? gl::Compare::always : pass.depth.test, .write = pass.depth.write});
    composite.bindings = {&copy.bindings};
    composite.cull = gl::Cull::none;
    if (settings.state.blend.empty()) composite.blend = gl::Blend::over;
    gpu.device().draw(composite);
}

// Whether later samples of this frame will see the same objects and materials.
bool can_keep_scene(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    const auto varies = [&](const std::string& name) { return state.variation.written.contains(name); };
    return !state.variation.steps.empty() && frame.last == nullptr && compiled.runs_in_a_frame() == 1 &&
           std::ranges::none_of(compiled.access.inputs, varies);
}

}  // namespace

void draw_materials(PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame,
                    const gl::Target& target, int repeat) {
    const UserPass& settings = compiled.settings_in(*frame.snapshot->scene);
    const ViewSettings seen = pass_view(compiled, frame, state.plan.size, target, repeat);
    std::shared_ptr<LitScene> scene = state.scenes[&compiled];
    if (!scene)
        scene = scene_of(state, compiled, frame, seen,
                         compiled.layout.has_color() ? LitScene::BakedLights::traced : LitScene::BakedLights::left_out);
    if (can_keep_scene(state, compiled, frame)) state.scenes[&compiled] = scene;
    if (scene->is_lit()) scene->lighting().prepare(frame.sample);

    const auto& drawables = scene->render_scene().drawables;
    const View view(seen, scene->render_scene().globals);
    Pass pass{.output = Output::color,
              .view = view,
              .target = target,
              .depth = compiled.depth_state(settings),
              .cull = settings.state.cull,
              .user_shadow_map = scene->is_lit() ? &scene->lighting().user_shadow_map() : nullptr,
              .user_pass = compiled.draws_light ? nullptr : &settings};
    pass.blend = gl::Blend::over;
    const bool clears = CompiledPass::clears(settings, settings.clear.clears_color);
    // In light, a glsl material is part of the frame, unless it blends in the order that the pass has given.
    const auto is_drawn_alone = [&](const auto& drawable) {
        return drawable->user_program != nullptr && (!compiled.draws_light || (settings.objects && drawable->blended));
    };
    for (auto next = drawables.begin(); next != drawables.end();) {
        const auto end = std::find_if(next, drawables.end(), is_drawn_alone);
        if (end == next) {
            (*next++)->draw(state.gpu(), pass);
            continue;
        }
        const bool has_sky = clears && !compiled.layout.draws_image() && next == drawables.begin();
        draw_built_in(state, compiled, *scene, pass, settings,
                      {.has_sky = has_sky, .first = (*next)->number, .last = end[-1]->number});
        next = end;
    }
    if (&compiled == state.plan.last_light) scene->lighting().draw_sky(view, target.colors[0]);
}

void check_materials(const PipelineState& state, const CompiledPass& compiled, const PipelineFrame& frame) {
    const ViewSettings view =
        pass_view(compiled, frame, state.plan.size, {.size_if_empty = compiled.layout.spec.size}, 0);
    const auto scene = scene_of(state, compiled, frame, view, LitScene::BakedLights::left_out);
    scene->check({view, scene->render_scene().globals});
}

}  // namespace tintype
