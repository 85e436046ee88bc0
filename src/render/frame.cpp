// The one place that knows the order of passes.
#include "render/frame.hpp"

#include "render/lighting/sky.hpp"
#include "render/transparency.hpp"

#include <algorithm>

namespace tintype {
namespace {

gl::Target cleared_target(Workshop& workshop, const View& view) {
    gl::Target target{.colors = {workshop.scratch({.size = view.size})},
                      .depth = workshop.scratch({.size = view.size, .format = gl::Format::depth32f})};
    workshop.device().clear(target, {.color = glm::vec4(0), .depth = view.farthest_depth()});
    return target;
}

// Removes and returns those that `is_wanted`, keeping the order.
Drawables take(Drawables& from, const auto& is_wanted) {
    const auto wanted = std::ranges::stable_partition(from, std::not_fn(is_wanted));
    Drawables taken(wanted.begin(), wanted.end());
    from.erase(wanted.begin(), wanted.end());
    return taken;
}

}  // namespace

gl::Target render_view(Workshop& workshop, const Stage& stage, const View& view) {
    gl::Target target = cleared_target(workshop, view);
    Drawables opaque = stage.visible_in(view);
    const Drawables blended = take(opaque, [](const Drawable* drawable) { return drawable->blended; });

    const Pass forward{.output = Output::color,
                       .view = view,
                       .target = target,
                       .depth = view.depth_test(true),
                       .recipes = {&stage.lighting}};
    for (const Drawable* drawable : opaque) drawable->draw(workshop, forward);
    draw_blended(workshop, stage, blended, forward);
    if (stage.scene().background.as<EnvironmentBackground>() != nullptr) draw_sky_behind(workshop, stage, view, target);
    return target;
}

gl::Target render_view_data(Workshop& workshop, const Stage& stage, const View& view) {
    gl::Target target = cleared_target(workshop, view);
    const Pass pass{.output = Output::data, .view = view, .target = target, .depth = view.depth_test(true)};
    for (const Drawable* drawable : stage.visible_in(view)) drawable->draw(workshop, pass);
    return target;
}

}  // namespace tintype
