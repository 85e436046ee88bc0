#include "render/passes/aov_pass.hpp"

#include "render/passes/frame.hpp"

namespace tintype {
namespace {

// Reconstructs a normal for users' programs, which write none. Along each axis, it takes the neighbour that continues
// the surface best.
glm::vec3 normal_from_depth(const Aovs& data, const View& view, glm::ivec2 pixel) {
    const auto depth_at = [&](glm::ivec2 at) {
        const bool is_same_instance = at == glm::clamp(at, glm::ivec2(0), view.size - 1) &&
                                      data.instance.at(at.x, at.y) == data.instance.at(pixel.x, pixel.y);
        return is_same_instance ? double(data.depth.at(at.x, at.y)) : 1e30;
    };
    const auto point_at = [&](glm::ivec2 at, double depth) {
        return view.point_at({at.x + 0.5, view.size.y - at.y - 0.5}, depth);
    };
    const double depth = depth_at(pixel);
    const auto along = [&](glm::ivec2 step) {
        const auto bend = [&](int side) {
            return std::abs(depth - 2 * depth_at(pixel + side * step) +
                            std::min(depth_at(pixel + 2 * side * step), 2 * depth));
        };
        const int side = bend(1) <= bend(-1) ? 1 : -1;
        const double next = depth_at(pixel + side * step);
        return double(side) * (point_at(pixel + side * step, next < 1e30 ? next : depth) - point_at(pixel, depth));
    };
    return normalize_or(glm::cross(along({1, 0}), along({0, -1})), -view.viewpoint.forward());
}

// `value_of` gets the texel and the mesh instance of each pixel that shows one.
template <class Pixel>
Raster<Pixel> render_layer(RenderContext& gpu, const RenderScene& render_scene, const View& view, Output output,
                           const Aovs& data, const auto& value_of) {
    const ImageF texels = gpu.device().read(render_surface_data(gpu, render_scene, view, output).colors[0]);
    Raster<Pixel> layer(view.size.x, view.size.y, Pixel(0));
    for (std::size_t i = 0; i < layer.count(); ++i)
        if (const int instance = data.instance.data()[i]; instance != 0)
            layer.data()[i] = value_of(texels.data()[i], render_scene.snapshot.instances[instance - 1]);
    return layer;
}

int copy_number_in(glm::vec4 texel, const MeshInstance& instance) {
    return instance.copy_number(texel.r >= 0 && texel.r < float(instance.copy_count()) ? std::size_t(texel.r) : 0);
}

}  // namespace

Aovs render_aovs(RenderContext& gpu, const RenderScene& render_scene, const View& view, OptionalAovs optional) {
    const gl::Target target = render_surface_data(gpu, render_scene, view);
    Aovs data{{view.size.x, view.size.y}, {view.size.x, view.size.y}, {view.size.x, view.size.y}};
    gpu.device().read_depth(target, data.depth.data());
    data.depth.flip_rows();
    const ImageF surfaces = gpu.device().read(target.colors[0]);
    for (std::size_t i = 0; i < surfaces.count(); ++i) {
        const glm::vec4 surface = surfaces.data()[i];
        const bool hit = surface.w >= 1 && surface.w <= float(render_scene.snapshot.instances.size());
        data.instance.data()[i] = hit ? int(std::lround(surface.w)) : 0;
        data.normal.data()[i] = hit ? normalize_or(surface, glm::vec3(0)) : glm::vec3(0);
        data.depth.data()[i] = hit ? float(view.distance_at(data.depth.data()[i])) : 0;
    }
    for (int y = 0; y < view.size.y; ++y)
        for (int x = 0; x < view.size.x; ++x)
            if (data.instance.at(x, y) != 0 && data.normal.at(x, y) == glm::vec3(0))
                data.normal.at(x, y) = normal_from_depth(data, view, {x, y});
    if (optional.copy)
        data.copy = render_layer<std::int32_t>(gpu, render_scene, view, Output::copy, data, copy_number_in);
    if (optional.albedo)
        data.albedo = render_layer<glm::vec3>(gpu, render_scene, view, Output::albedo, data,
                                              [](glm::vec4 texel, const MeshInstance&) { return glm::vec3(texel); });
    return data;
}

}  // namespace tintype
