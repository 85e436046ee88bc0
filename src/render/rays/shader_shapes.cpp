#include "render/rays/shader_shapes.hpp"

#include "base/limits.hpp"
#include "image/color.hpp"
#include "render/rays/fragments.hpp"
#include "render/rays/traced_frame.hpp"
#include "render/user_shaders/user_program.hpp"

#include <fmt/core.h>

namespace tintype {
namespace {

// An orthographic view that a box in world space fills. Its columns run along the axis after `axis`, backward if `side`
// is -1.
View side_view(const RenderScene& render_scene, const Bounds& box, int axis, double side, int pixels) {
    const glm::dmat3 axes(1);
    const int across = (axis + 1) % 3, up = (axis + 2) % 3;
    const glm::dvec2 half = glm::dvec2(box.size()[across], box.size()[up]) / 2.0;
    const double distance = box.diagonal();
    const glm::dmat4 to_world({axes[across] * side, 0}, {axes[up], 0}, {axes[axis] * side, 0},
                              {box.centre() + axes[axis] * (side * distance), 1});
    return {{.viewpoint = {to_world, true, -half, half},
             .size = glm::ivec2(pixels),
             .depth_range = {distance / 4, 2 * distance},
             .order = DepthOrder::standard},
            render_scene.globals};
}

template <class Vertex>
std::vector<Vertex> captured_vertices(RenderContext& gpu, const Drawable& drawable, const View& view,
                                      std::int64_t& budget) {
    const gl::Target nothing;
    gl::Capture capture;
    const auto run = [&](std::size_t vertices) {
        capture = {{{gl::Buffer::uninitialized(std::max<std::size_t>(vertices, 3) * sizeof(Vertex)), sizeof(Vertex)}}};
        drawable.draw(gpu, {.output = Output::triangles,
                            .view = view,
                            .target = nothing,
                            .depth = view.depth_test(false),
                            .capture = &capture});
    };
    run(0);  // It counts them.
    budget -= std::int64_t(capture.wanted / 3);
    if (budget < 0)
        drawable.instance.object->location.fail(
            fmt::format("with this object, shaders make more triangles than the limit of {} for traced light",
                        limits::captured_triangles),
            "use fewer strands or instances, or a coarser mesh");
    run(capture.wanted);
    std::vector<Vertex> vertices = capture.destinations[0].buffer.template values<Vertex>(capture.vertices);
    if (drawable.instance.mirrored)
        for (std::size_t i = 0; i + 2 < vertices.size(); i += 3) std::swap(vertices[i], vertices[i + 1]);
    return vertices;
}

}  // namespace

MeshPtr capture_triangles(RenderContext& gpu, const RenderScene& render_scene, const Drawable& drawable,
                          std::int64_t& budget) {
    const View view =
        side_view(render_scene, drawable.bounds.padded(drawable.bounds.diagonal() / 100 + 1e-9), 2, 1, 1024);
    Mesh mesh;
    if (drawable.user_program != nullptr) {
        const glm::dmat4 to_render =
            glm::inverse(drawable.user_program->conventions().from_opengl() * view.render_to_clip());
        for (const glm::dvec4 clip : captured_vertices<glm::vec4>(gpu, drawable, view, budget))
            mesh.positions.emplace_back(to_render * (clip / clip.w));
    } else {
        const bool has_normals = !drawable.for_rays.is_displaced &&
                                 (drawable.for_rays.is_generated || !drawable.instance.mesh->normals.empty());
        for (const CapturedVertex& vertex : captured_vertices<CapturedVertex>(gpu, drawable, view, budget)) {
            mesh.positions.push_back(vertex.position);
            if (has_normals) mesh.normals.push_back(vertex.normal);
            mesh.uvs[0].push_back(vertex.uv);
            mesh.colors.push_back(vertex.color);
        }
    }
    // OpenGL draws no triangle with a corner that is not finite.
    for (std::size_t i = 0; i + 2 < mesh.positions.size(); i += 3)
        if (!std::isfinite(glm::length(mesh.positions[i] + mesh.positions[i + 1] + mesh.positions[i + 2])))
            std::fill_n(&mesh.positions[i], 3, glm::vec3(drawable.bounds.centre() - render_scene.globals.origin));
    return finalize_mesh(std::move(mesh), "");
}

trace::SurfaceViews draw_surface_views(RenderContext& gpu, const RenderScene& render_scene,
                                       const SceneLighting& lighting, const Drawable& drawable, const Bounds& bounds,
                                       int side) {
    // A flat shape needs some depth. Along the other axes, the views end where the shape does.
    const glm::dvec3 margin = glm::max(glm::dvec3(bounds.diagonal() / 100 + 1e-9) - bounds.size(), 0.0) / 2.0;
    trace::SurfaceViews result{bounds.low - margin, bounds.high + margin};
    const glm::dvec3 origin = render_scene.globals.origin;
    const Bounds box{bounds.low - margin + origin, bounds.high + margin + origin};
    for (int index = 0; index < 6; ++index) {
        const int axis = index / 2;
        const double sign = index % 2 == 0 ? 1 : -1;
        const View view = side_view(render_scene, box, axis, sign, side);
        const gl::Target target = cleared_traced_target(gpu, view);
        const gl::Target color_only{.colors = {target.colors[0]}, .depth = target.depth};
        drawable.draw(gpu, {.output = Output::color,
                            .view = view,
                            .target = drawable.user_program != nullptr ? color_only : target,
                            .depth = view.depth_test(true),
                            .options = lighting.shader_options(),
                            .cull = gl::Cull::none,
                            .is_for_rays = true});
        Raster<float> depths(side, side);
        gpu.device().read_depth(target, depths.data());
        const DrawnSample drawn = read_sample(gpu.device(), target);
        auto& texels = result.views.at(index) = {side, side, {}};
        for (glm::ivec2 at(0); at.y < side; ++at.y) {
            for (at.x = 0; at.x < side; ++at.x) {
                if (depths.at(at.x, at.y) == view.farthest_depth()) continue;
                trace::SurfaceViews::Texel& texel = texels.at(sign > 0 ? at.x : side - 1 - at.x, at.y);
                const glm::vec4 shown = unpremultiplied(drawn.color.at(at.x, at.y));
                const glm::vec3 light =
                    std::isfinite(shown.r + shown.g + shown.b) ? glm::max(shown, 0.0F) : glm::vec4(0);
                texel = {float(sign * (view.point_at({}, view.distance_at(depths.at(at.x, at.y))) - origin)[axis]),
                         shown.a, light};
                if (drawable.user_program != nullptr) continue;
                trace::Surface s{};
                unpack_surface(drawn.surface_at(at), trace::trait_of(trace::Model::pbr), s);
                texel = {texel.height, texel.alpha, s.color, light, s.normal, s.metallic, s.roughness};
            }
        }
    }
    return result;
}

}  // namespace tintype
