#include "render/rays/ray_maps.hpp"

namespace tintype {
namespace {

// Reflections show less detail than the camera does, so a large texture gives a smaller mip level.
trace::TextureImage copy_of(const MapImage& image) {
    constexpr int largest_side = 1024;
    const gl::TextureSpec& spec = image.texture.spec();
    int level = 0;
    while (image.sampler.mips != Mips::none && level + 1 < spec.levels &&
           std::max(spec.size_at(level).x, spec.size_at(level).y) > largest_side)
        ++level;
    const glm::ivec2 size = spec.size_at(level);
    if (spec.format == gl::Format::rgba8 || spec.format == gl::Format::srgb8_alpha8) {
        Image8 texels(size.x, size.y);
        image.texture.download(texels.data(), level);
        return {std::move(texels), spec.format == gl::Format::srgb8_alpha8, image.translucent};
    }
    ImageF texels(size.x, size.y);
    const Raster<glm::dvec4> stored = image.texture.read(level);
    std::ranges::copy(stored.pixels(), texels.data());
    return {std::move(texels), false, image.translucent};
}

// The size of the tile that a pattern repeats, in its own coordinates.
glm::dvec2 period_of(const Texture& texture) {
    if (const auto* checker = std::get_if<Checker>(&texture.type)) return glm::dvec2(2 / checker->squares);
    const auto* brick = std::get_if<Brick>(&texture.type);
    if (brick == nullptr) return glm::dvec2(1);
    int rows = 1;
    while (rows < 20 && std::abs(std::remainder(rows * brick->row_offset, 1.0)) > 1e-3) ++rows;
    return brick->size * glm::dvec2(1, rows);
}

}  // namespace

trace::Map RayMaps::of_pattern(const MapSlot& slot) {
    const glm::dvec2 period = period_of(*slot.texture);
    const Wrap wrap = std::holds_alternative<Mandelbrot>(slot.texture->type) ? Wrap::clamp : Wrap::repeat;
    trace::Map map{.sampler = {wrap, wrap},
                   .transform = glm::dmat2(1 / period.x, 0, 0, 1 / period.y) * uv_matrix(*slot.texture)};
    const std::string key = slot.texture->digest + std::to_string(int(slot.kind));
    constexpr int side = 512;
    resources_.textures.count_once(key, side * side, slot.texture->location);
    if (const auto* cached = resources_.rays.patterns.find(key)) {
        map.image = *cached;
        return map;
    }
    const OptionalTexture tile = Texture{.type = slot.texture->type, .scale = period};
    ShaderOptions options;
    add_maps(options, {{"source_map", tile, slot.kind == MapKind::data ? MapKind::data : MapKind::color}},
             resources_.textures, outputs_);
    ImageF texels(side, side);
    const gl::Target target{.colors = {resources_.gpu.scratch({.size = texels.size()})}};
    resources_.gpu.draw_fullscreen("materials/bake_texture.frag", {&options}, target);
    resources_.gpu.device().read(target, 0, texels.height(), texels.data());
    const std::size_t bytes = texels.pixels().size_bytes();
    map.image = std::make_shared<trace::TextureImage>(trace::TextureImage{std::move(texels)});
    resources_.rays.patterns.insert(key, map.image, bytes);
    return map;
}

trace::Map RayMaps::of(const MapSlot& slot) {
    if (!slot.texture) return {};
    trace::Map map;
    if (const std::optional<MapImage> image = map_image(slot, resources_.textures, outputs_)) {
        auto& copy = copies_[{image->texture.id(), image->translucent}];
        if (!copy) copy = std::make_shared<trace::TextureImage>(copy_of(*image));
        map = {copy, image->sampler, uv_matrix(*slot.texture)};
    } else {
        map = of_pattern(slot);
    }
    map.uv_set = slot.kind == MapKind::light ? 1 : slot.texture->uv_set;
    return map;
}

trace::Maps RayMaps::of(const Material& material) {
    // Rays find for themselves what the first estimates. The others shape the mesh, or are drawn by OpenGL.
    constexpr std::array left_out{MapId::occlusion, MapId::parallax, MapId::displacement, MapId::reflection};
    const Pbr* pbr = material.as<Pbr>();
    const bool needs_thickness = pbr != nullptr && pbr->diffuse_transmission.value > 0;
    trace::Maps maps;
    for (const MapSlot& slot : map_slots(material))
        if (slot.texture && std::ranges::count(left_out, slot.id) == 0 &&
            (slot.id != MapId::thickness || needs_thickness))
            maps.set(slot.id, of(slot));
    return maps;
}

}  // namespace tintype
