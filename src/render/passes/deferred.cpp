#include "render/passes/deferred.hpp"

namespace tintype {

void draw_deferred(RenderContext& gpu, const Drawables& drawables, const Pass& forward) {
    if (drawables.empty()) return;
    constexpr int planes = 5;
    gl::Target gbuffer{.depth = forward.target.depth};
    std::vector<gl::BoundTexture> bound;
    bound.reserve(planes);
    for (int i = 0; i < planes; ++i)
        bound.push_back({gbuffer.colors.emplace_back(gpu.scratch({.size = forward.view.size})), nearest_clamp});
    gpu.device().clear({.colors = {gbuffer.colors[0]}}, {.color = glm::vec4(0)});

    std::map<DeferredKind, ShaderOptions> kinds;
    for (const Drawable* drawable : drawables) {
        const auto [kind, is_new] = kinds.try_emplace(drawable->deferred);
        if (is_new) kind->second.define("DEFERRED_KIND", int(kind->first));
        Pass pass{Output::gbuffer, forward.view, gbuffer, forward.depth, forward.options};
        pass.options.push_back(&kind->second);
        drawable->draw(gpu, pass);
    }
    for (auto& [kind, options] : kinds) {
        options.include("material", kind == DeferredKind::pbr ? "materials/pbr.glsl" : "materials/phong.glsl")
            .set("u_depth", gbuffer.depth, nearest_clamp);
        options.bindings.set_value("u_gbuffer", bound);
        ShaderOptionList all_options = forward.options;
        all_options.insert(all_options.end(), {&options, &forward.view.shader_options()});
        gpu.draw_fullscreen("lighting/deferred.frag", all_options, {.colors = forward.target.colors});
    }
}

}  // namespace tintype
