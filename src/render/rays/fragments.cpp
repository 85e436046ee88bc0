#include "render/rays/fragments.hpp"

#include <glm/gtc/packing.hpp>

namespace tintype {

PackedSurface DrawnSample::surface_at(glm::ivec2 pixel) const {
    return {surfaces[0].at(pixel.x, pixel.y), surfaces[1].at(pixel.x, pixel.y), surfaces[2].at(pixel.x, pixel.y),
            surfaces[3].at(pixel.x, pixel.y)};
}

void unpack_surface(const PackedSurface& packed, std::uint32_t traits, trace::Surface& surface) {
    trace::Surface& s = surface;
    const glm::vec4 color = unpacked<"color_metallic">(packed), specular = unpacked<"specular">(packed);
    const glm::vec4 more = unpacked<"more">(packed);
    s.normal = unpacked<"normal">(packed);
    s.color = color;
    s.metallic = trace::saturate(color.a);
    s.roughness = unpacked<"weight_roughness">(packed).y;
    if ((traits & trace::trait_of(trace::Model::pbr)) == 0) {
        s.specular = specular;
        s.shininess = specular.a;
        s.ambient = more;
        s.indirect_gain = more.a;
        return;
    }
    s.dielectric = specular;
    s.transmission = more.x;
    if ((traits & trace::Trait::has_layers) == 0) return;
    s.iridescence = {more.y, more.z};
    s.clearcoat = unpacked<"clearcoat">(packed);
    s.sheen = unpacked<"sheen">(packed);
    if (s.clearcoat.x > 0) s.clearcoat_normal = unpacked<"clearcoat_normal">(packed);
    s.anisotropy = {more.w > 0 ? unpacked<"anisotropy_direction">(packed) : glm::vec3(0), more.w};
}

trace::FragmentSource fragments_of(const DrawnSample& drawn, const View& view, const RenderScene& render_scene,
                                   const trace::Scene& scene) {
    const Viewpoint& eye = view.viewpoint;
    const glm::dvec2 pixel_size = (eye.high - eye.low) / glm::dvec2(view.size);
    const glm::dvec2 first_centre = eye.low + (view.sample.jitter + 0.5) * pixel_size;
    const glm::dmat3 axes(eye.to_world);
    const glm::dvec3 position = eye.position() - render_scene.globals.origin;
    const std::optional<Fog>& fog = render_scene.scene().fog;
    const bool is_fog_radial =
        fog && (fog->distance == FogDistance::radial || render_scene.scene().camera.is_panorama());
    const double rounding = position_error(render_scene), near = eye.near.value_or(0);

    return [=, &drawn, &eye, &scene](glm::ivec2 pixel, std::vector<trace::Fragment>& fragments) {
        const auto add = [&](const PackedSurface& packed, float shown) {
            const double depth = unpacked<"depth">(packed);
            const float weight = unpacked<"weight_roughness">(packed).x * shown;
            if (unpacked<"drawable">(packed) == 0 || !(weight > 0) || !std::isfinite(depth)) return;
            const glm::dvec2 window = first_centre + glm::dvec2(pixel) * pixel_size;
            const glm::dvec3 offset = axes * glm::dvec3(window * (eye.orthographic ? 1 : depth), -depth);
            const double distance = eye.orthographic ? depth : glm::length(offset);
            const std::uint32_t shape = unpacked<"drawable">(packed) - 1;
            // The rasteriser snaps corners to a fraction of a pixel. What the near plane has cut away must not come
            // back.
            const double width = pixel_size.y * (eye.orthographic ? 1 : distance);
            const double slack = width / 2 + 1e-5 * distance + rounding;
            fragments.push_back({shape, position + offset, eye.orthographic ? axes[2] : offset * (-1 / distance),
                                 float(std::min(slack, depth - near)), weight, float(is_fog_radial ? distance : depth),
                                 glm::vec2(pixel_size.y * (eye.orthographic ? 1 : depth),
                                           eye.orthographic ? 0 : pixel_size.y * depth / distance),
                                 std::bit_cast<std::array<float, 4>>(unpacked<"relief">(packed)),
                                 scene.plain_surfaces()[shape]});
            unpack_surface(packed, scene.shape_identities()[shape].traits, fragments.back().surface);
        };
        const auto& [layers, opaque_shown] = drawn.translucent;
        if (drawn.surfaces[0].at(pixel.x, pixel.y).x != 0)
            add(drawn.surface_at(pixel), opaque_shown.count() > 0 ? opaque_shown.at(pixel.x, pixel.y) : 1);
        const auto index = std::uint32_t(pixel.y * drawn.color.width() + pixel.x);
        for (const auto& layer : std::ranges::equal_range(layers, index, {}, &TracedLayers::Layer::pixel))
            add(layer.surface, layer.shown);
    };
}

}  // namespace tintype
