// The order of the passes that draw one sample.
#include "render/passes/frame.hpp"

#include "render/passes/deferred.hpp"
#include "render/passes/refraction.hpp"
#include "render/passes/transparency.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace tintype {
namespace {

// Removes and returns the drawables for which `is_wanted` holds, keeping their order.
Drawables take(Drawables& from, const auto& is_wanted) {
    const auto wanted = std::stable_partition(from.begin(), from.end(), std::not_fn(is_wanted));
    Drawables taken(wanted, from.end());
    from.erase(wanted, from.end());
    return taken;
}

bool lights_deferred(const RenderScene& render_scene, const SceneLighting& lighting, const View& view) {
    // A G-buffer costs about as much as a dozen lights, and avoids lighting hidden surfaces. Lights with a range do not
    // count, because both methods evaluate only those that reach a pixel.
    constexpr std::size_t many_lights = 32;
    const Lighting choice = render_scene.scene().lighting;
    return choice == Lighting::deferred ||
           (choice == Lighting::automatic && lighting.unranged_light_count() > many_lights &&
            view.order == DepthOrder::reversed);
}

class Frame {
public:
    // `bounces` is how many more levels of mirrors in mirrors are drawn.
    Frame(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting, const View& view,
          int bounces, const FrameOptions& options = {})
        : gpu_(gpu), render_scene_(render_scene), lighting_(lighting), view_(view), bounces_(bounces),
          options_(options), target_(cleared_target(gpu, view, options.depth)) {}

    gl::Target draw() {
        Drawables opaque = options_.visible(render_scene_, view_);
        // A mirror does not show in itself.
        if (view_.near_plane)
            std::erase_if(opaque, [&](const Drawable* drawable) {
                return drawable->reflects && is_same_plane(mirror_plane(*drawable), *view_.near_plane);
            });
        const Drawables refracting = take(opaque, &Drawable::refracts);
        const Drawables blended =
            take(opaque, [](const Drawable* drawable) { return drawable->blended && !drawable->reflects; });
        const Drawables mirrors = take(opaque, &Drawable::reflects);

        Pass forward = forward_pass(lighting_, view_, target_, options_);
        ShaderOptions masks;
        if (const gl::Texture layers = lighting_.draw_shadow_masks(view_, opaque))
            forward.options.push_back(&masks.set("u_shadow_masks", layers, nearest_clamp));

        draw_depth_prepass(opaque);
        if (lights_deferred(render_scene_, lighting_, view_))
            draw_deferred(
                gpu_, take(opaque, [](const Drawable* drawable) { return drawable->deferred != DeferredKind::none; }),
                forward);
        for (const Drawable* drawable : opaque) drawable->draw(gpu_, forward);
        for (const Drawable* mirror : back_to_front(mirrors, view_))
            draw_reflecting_or_refracting(*mirror, forward, {});
        draw_refracting(refracting, blended, forward);
        draw_blended(gpu_, render_scene_, blended, forward);
        if (options_.has_sky) lighting_.draw_sky(view_, target_.colors[0]);
        return target_;
    }

private:
    // With a depth prepass, only visible fragments are shaded. It costs one more program and draws every vertex again,
    // so it pays only with many samples, and for meshes with few triangles for the image's size.
    void draw_depth_prepass(const Drawables& opaque) {
        constexpr int many_samples = 16;
        if (render_scene_.samples < many_samples || options_.depth) return;
        const gl::Target depth_only{.depth = target_.depth};
        for (const Drawable* drawable : opaque)
            if (drawable->is_plain_opaque_mesh && drawable->is_lit && !drawable->instance.object->wireframe &&
                drawable->index_count < 4.0 * view_.size.x * view_.size.y)
                drawable->draw(gpu_, {Output::shadow, view_, depth_only, view_.depth_test(true)});
    }

    bool is_same_plane(const glm::dvec4& a, const glm::dvec4& b) const {
        const double alignment = glm::dot(glm::dvec3(a), glm::dvec3(b));
        const glm::dvec4 point(render_scene_.globals.origin, 1);
        return std::abs(alignment) > 0.99999 &&
               std::abs(glm::dot(a, point) - glm::dot(b, point) * glm::sign(alignment)) <=
                   100 * position_error(render_scene_);
    }

    // The plane of the side that faces the eye. In a mirror's own reflected view the eye is behind it, so there it is
    // the side that made the view.
    glm::dvec4 mirror_plane(const Drawable& mirror) const {
        const Viewpoint& eye = view_.viewpoint;
        const glm::dvec4 seen =
            mirror.facing_plane(eye.orthographic ? glm::dvec4(-eye.forward(), 0) : glm::dvec4(eye.position(), 1));
        const glm::dvec4 far_side = mirror.facing_plane({-glm::dvec3(seen), 0});
        return view_.near_plane && is_same_plane(far_side, *view_.near_plane) ? far_side : seen;
    }

    const gl::Texture& reflection_in(const glm::dvec4& plane) {
        for (const auto& [known, texture] : reflections_)
            if (is_same_plane(known, plane)) return texture;
        ViewSettings settings = view_;
        settings.viewpoint = view_.viewpoint.mirrored(plane);
        settings.viewpoint.near = std::nullopt;
        settings.depth_range.y =
            std::max(settings.depth_range.y, render_scene_.view_settings(settings.viewpoint, view_.size).depth_range.y);
        settings.near_plane = plane;
        const View mirrored(settings, render_scene_.globals);
        Frame frame(gpu_, render_scene_, lighting_, mirrored, bounces_ - 1);
        if (bounces_ == 0) lighting_.draw_sky(mirrored, frame.target_.colors[0]);
        return reflections_.emplace_back(plane, (bounces_ > 0 ? frame.draw() : frame.target_).colors[0]).second;
    }

    void draw_reflecting_or_refracting(const Drawable& drawable, Pass pass, ShaderOptions views) {
        if (drawable.reflects) views.set("u_reflection", reflection_in(mirror_plane(drawable)), bilinear_clamp);
        if (drawable.blended) {
            views.define("DUAL_SOURCE_BLEND");
            pass.blend = gl::Blend::over_dual_source;
        }
        pass.options.push_back(&views);
        drawable.draw(gpu_, pass);
    }

    // Refracting surfaces read a copy of what has been drawn. Where they overlap, a few more copies are taken, so that
    // glass shows through glass.
    void draw_refracting(const Drawables& refracting, const Drawables& blended, const Pass& forward) {
        int copies_left = 6;
        ShaderOptions behind;
        std::vector<Bounds> drawn_since_copy;
        for (const Drawable* drawable : back_to_front(refracting, view_)) {
            Bounds box = screen_bounds(*drawable, view_);
            const double nearest = std::exchange(box.low.z, 0);
            const auto overlaps = [&](const Bounds& other) { return !box.intersection(other).empty(); };
            if (drawn_since_copy.empty() || (copies_left > 0 && std::ranges::any_of(drawn_since_copy, overlaps))) {
                const gl::Target copy = copy_of(gpu_, target_);
                Drawables rest = blended;
                const Drawables farther = take(
                    rest, [&](const Drawable* other) { return screen_bounds(*other, view_).centre().z > nearest; });
                draw_blended(
                    gpu_, render_scene_, farther,
                    {forward.output, view_, copy, forward.depth, forward.options, {}, {}, forward.user_shadow_map});
                lighting_.draw_sky(view_, copy.colors[0]);
                bind_scene_behind(behind, gpu_, copy, refracting);
                drawn_since_copy.clear();
                --copies_left;
            }
            drawn_since_copy.push_back(box);
            draw_reflecting_or_refracting(*drawable, forward, behind);
        }
    }

    RenderContext& gpu_;
    const RenderScene& render_scene_;
    const SceneLighting& lighting_;
    const View& view_;
    int bounces_;
    FrameOptions options_;
    gl::Target target_;
    std::deque<std::pair<glm::dvec4, gl::Texture>> reflections_;
};

}  // namespace

gl::Target cleared_target(RenderContext& gpu, const View& view, const gl::Texture& depth) {
    gl::Target target{.colors = {gpu.scratch({.size = view.size})},
                      .depth = depth ? depth : gpu.scratch({.size = view.size, .format = gl::Format::depth32f})};
    gpu.device().clear(target,
                       {.color = glm::vec4(0), .depth = depth ? std::nullopt : std::optional(view.farthest_depth())});
    return target;
}

Pass forward_pass(const SceneLighting& lighting, const View& view, const gl::Target& target,
                  const FrameOptions& options) {
    Pass pass{.output = Output::color,
              .view = view,
              .target = target,
              .depth = view.depth_test(true),
              .options = lighting.shader_options(),
              .cull = options.cull,
              .user_shadow_map = &lighting.user_shadow_map()};
    pass.depth.offset = options.polygon_offset;
    return pass;
}

Drawables FrameOptions::visible(const RenderScene& render_scene, const View& view) const {
    Drawables seen = render_scene.visible_in(view);
    std::erase_if(seen, [&](const Drawable* drawable) { return drawable->number < first || drawable->number > last; });
    return seen;
}

gl::Target render_view(RenderContext& gpu, const RenderScene& render_scene, const SceneLighting& lighting,
                       const View& view, const FrameOptions& options) {
    // The cost grows as the number of mirrors to the power of the bounces.
    const std::size_t mirrors = render_scene.select(&Drawable::reflects).size();
    return Frame(gpu, render_scene, lighting, view, mirrors <= 2 ? 4 : mirrors <= 4 ? 2 : 1, options).draw();
}

gl::Target render_surface_data(RenderContext& gpu, const RenderScene& render_scene, const View& view, Output output,
                               const FrameOptions& options) {
    gl::Target target = cleared_target(gpu, view, options.depth);
    const gl::Target drawn = output == Output::shadow ? gl::Target{.depth = target.depth} : target;
    Pass pass{.output = output, .view = view, .target = drawn, .depth = view.depth_test(true), .cull = options.cull};
    pass.depth.offset = options.polygon_offset;
    for (const Drawable* drawable : options.visible(render_scene, view))
        if (!drawable->is_annotation) drawable->draw(gpu, pass);
    return target;
}

bool is_hidden_by_catchers(RenderContext& gpu, const RenderScene& render_scene, const View& view) {
    const auto is_catcher = [](const MeshInstance& instance) { return instance.material->traits().is_shadow_only; };
    const std::vector<MeshInstance>& instances = render_scene.snapshot.instances;
    if (std::ranges::none_of(instances, is_catcher)) return false;
    const gl::Target target = cleared_target(gpu, view);
    const Pass pass{.output = Output::data, .view = view, .target = target, .depth = view.depth_test(true)};
    const auto shows_object_after = [&](bool draws_catchers) {
        for (const Drawable* drawable : render_scene.visible_in(view))
            if (is_catcher(drawable->instance) == draws_catchers) drawable->draw(gpu, pass);
        const ImageF surfaces = gpu.device().read(target.colors[0]);
        return std::ranges::any_of(surfaces.pixels(), [&](glm::vec4 surface) {
            return surface.w >= 1 && surface.w <= float(instances.size()) &&
                   !is_catcher(instances[std::size_t(surface.w) - 1]);
        });
    };
    return shows_object_after(false) && !shows_object_after(true);
}

}  // namespace tintype
