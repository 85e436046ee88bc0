#include "render/transparency.hpp"

#include <algorithm>

namespace tintype {
namespace {

// A convex part's back faces all lie behind its front faces, and parts whose boxes are apart cannot interleave.
bool sorting_is_exact(const Drawables& blended, const View& view) {
    constexpr std::size_t most_compared = 200;
    if (blended.size() > most_compared) return false;
    std::vector<Bounds> boxes;
    for (const Drawable* drawable : blended) {
        const Bounds box = seen_box(*drawable, view);
        const auto overlaps = [&](const Bounds& other) { return !box.intersection(other).empty(); };
        if (!drawable->is_convex || drawable->part.instances || std::ranges::any_of(boxes, overlaps)) return false;
        boxes.push_back(box);
    }
    return true;
}

void draw_sorted(Workshop& workshop, const Drawables& blended, Pass pass) {
    for (const Drawable* drawable : back_to_front(blended, pass.view)) {
        const bool has_back = drawable->part.material->double_sided && drawable->has_faces;
        for (const gl::Cull cull : {gl::Cull::front, gl::Cull::back}) {
            pass.cull = has_back ? std::optional(cull) : std::nullopt;
            if (has_back || cull == gl::Cull::back) drawable->draw(workshop, pass);
        }
    }
}

// Each layer draws every blended triangle twice, so heavy scenes get fewer.
int most_layers(const Stage& stage) {
    constexpr double corner_budget = 12e6;
    double corners = 1;
    for (const auto& drawable : stage.drawables)
        if (drawable->blended) corners += drawable->corner_count;
    return int(std::clamp(corner_budget / corners, 2.0, 16.0));
}

}  // namespace

void draw_blended(Workshop& workshop, const Stage& stage, const Drawables& blended, const Pass& forward) {
    const View& view = forward.view;
    const std::optional<Fog>& fog = stage.scene().fog;
    Pass sorted = forward;
    sorted.depth.write = false;
    // Fog without a colour lets the background through a surface that still hides other surfaces.
    const bool covers_more_than_alpha = fog && !fog->color;
    Recipe second_output;
    sorted.recipes.push_back(&second_output.define_if(covers_more_than_alpha, "SECOND_OUTPUT"));
    sorted.blend = covers_more_than_alpha ? gl::Blend::over_by_second : gl::Blend::over;
    if (std::ranges::any_of(blended, &Drawable::is_users_program) || sorting_is_exact(blended, view))
        return draw_sorted(workshop, blended, sorted);

    const bool reversed = view.order == DepthOrder::reversed;
    const double rounding = reversed ? 4e-6 : -4e-7;  // As a share of the depth, toward the eye.
    const gl::Depth keep_farthest{
        .test = reversed ? gl::Compare::less : gl::Compare::greater, .write = true, .zero_to_one = reversed};
    const gl::Depth within_layer{.test = reversed ? gl::Compare::less_equal : gl::Compare::greater_equal,
                                 .zero_to_one = reversed};
    Recipe peeling;
    peeling.define("PEELING")
        .set("u_peeled_depth", forward.target.depth, exact_texels)
        .set("u_peeled_slack", 1 - rounding)
        .set("u_depth_rounding", rounding);
    sorted.recipes.push_back(&peeling);
    for (int layer = most_layers(stage); layer > 0; --layer) {
        const gl::Target farthest{.depth = workshop.scratch(forward.target.depth.spec())};
        workshop.device().clear(farthest, {.depth = 1 - view.farthest_depth()});
        const Pass find{Output::next_layer, view, farthest, keep_farthest, {&peeling}};
        if (!gl::Device::draws_anything([&] {
                for (const Drawable* drawable : blended) drawable->draw(workshop, find);
            }))
            return;

        const gl::Target target{.colors = forward.target.colors, .depth = farthest.depth};
        const Pass paint{Output::color, view, target, within_layer, sorted.recipes, sorted.blend};
        for (const Drawable* drawable : blended) drawable->draw(workshop, paint);
        peeling.set("u_peeled_depth", farthest.depth, exact_texels).set("u_peeled_slack", 1);
    }
    draw_sorted(workshop, blended, sorted);
}

Bounds seen_box(const Drawable& drawable, const View& view) {
    const glm::dmat4 to_eye = view.viewpoint.from_world();
    Bounds box;
    for (const glm::dvec3& corner : drawable.bounds.corners()) {
        const glm::dvec3 point = transformed(to_eye, corner);
        const double divisor = view.viewpoint.orthographic ? 1 : std::max(-point.z, view.depth_range.x * 1e-6);
        box.add({glm::dvec2(point) / divisor, -point.z});
    }
    return box;
}

Drawables back_to_front(const Drawables& drawables, const View& view) {
    std::vector<std::pair<double, const Drawable*>> order;
    for (const Drawable* drawable : drawables) order.emplace_back(-seen_box(*drawable, view).centre().z, drawable);
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
    Drawables sorted;
    for (const auto& [distance, drawable] : order) sorted.push_back(drawable);
    return sorted;
}

}  // namespace tintype
