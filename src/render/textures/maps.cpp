#include "render/textures/maps.hpp"

#include "base/text.hpp"
#include "image/color.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tintype {
namespace {

// How a texture's source is read, as GLSL expressions of `uv` and `width` in the texture's own coordinates.
struct Lookup {
    std::string declarations;
    std::string at;
    std::string filtered;
    std::string texel;
    bool translucent = false;
};

// Reading one mip level takes half as long as reading two. With several samples, each reads one, and u_level_jitter
// makes their mean blend the two: Pharr et al., "Filtering After Shading with Stochastic Texture Filtering", 2024.
bool jitters_mips(const Sampler& sampler, int samples) {
    constexpr int enough_samples = 4;
    return samples >= enough_samples && sampler.mips == Mips::linear && sampler.magnify_linear;
}

Lookup image_lookup(ShaderOptions& options, const MapSlot& slot, const MapImage& image, int samples) {
    auto [texture, sampler, translucent] = image;
    const bool jitters = jitters_mips(sampler, samples);
    const char* jitter = jitters ? "u_level_jitter" : "0.0";
    if (jitters) sampler.mips = Mips::nearest;
    options.set("u_" + slot.name, texture, sampler);

    const char* read = sampler.anisotropic      ? "read_anisotropic"
                       : sampler.magnify_linear ? "read_linear"
                                                : "read_nearest";
    const char* decode = translucent ? "unpremultiplied" : "";
    return {fmt::format("uniform sampler2D u_{};", slot.name),
            fmt::format("{}(read_image_at(u_{}, uv, width, {}))", decode, slot.name, jitter),
            fmt::format("{}({}(u_{}, uv, {}))", decode, read, slot.name, jitter),
            fmt::format("1.0 / vec2(textureSize(u_{}, 0))", slot.name), translucent};
}

struct PatternCall {
    std::string_view function;  // NAME_pattern() of shaders/materials/procedural.glsl.
    glm::dvec4 settings;
    std::vector<glm::vec3> own_colors;
    bool first_is_high = false;  // As a height map, the first colour is the high one.
    double detail = 1.0 / 1024;
};

PatternCall call_of(const Checker& checker) {
    return {"checker", {checker.squares, 0, 0, 0}, {glm::vec3(0), glm::vec3(1)}, false, 0.02 / checker.squares};
}

PatternCall call_of(const Brick& brick) {
    return {"brick",
            {brick.size, brick.mortar, brick.row_offset},
            {{0.42F, 0.11F, 0.06F}, {0.55F, 0.52F, 0.47F}},
            true,
            std::max(brick.mortar / 8, 1e-6)};
}

PatternCall call_of(const Noise& noise) {
    return {"noise", {noise.frequency, noise.octaves, noise.seed, 0}, {glm::vec3(0), glm::vec3(1)}};
}

PatternCall call_of(const Marble& marble) {
    return {
        "marble", {marble.frequency, marble.octaves, marble.seed, 0}, {{0.1F, 0.11F, 0.14F}, {0.86F, 0.85F, 0.82F}}};
}

PatternCall call_of(const Mandelbrot& set) {
    return {"mandelbrot", {set.center, set.width, set.iterations}, {{0.004F, 0.006F, 0.03F}, {1, 0.62F, 0.12F}}};
}

Lookup pattern_lookup(ShaderOptions& options, const MapSlot& slot, const Pattern& pattern, const PatternCall& call) {
    const std::vector<glm::vec3> heights{glm::vec3(call.first_is_high ? 1 : 0), glm::vec3(call.first_is_high ? 0 : 1)};
    const std::string name = "u_" + slot.name;
    options
        .set(name + "_colors", !pattern.colors.empty()      ? pattern.colors
                               : slot.kind == MapKind::data ? heights
                                                            : call.own_colors)
        .set(name + "_settings", call.settings)
        .set(name + "_detail", call.detail);
    const auto blend = [&](const char* width) {
        return fmt::format("vec4(mix({0}_colors[0], {0}_colors[1], {1}_pattern(uv, {2}, {0}_settings)), 1.0)", name,
                           call.function, width);
    };
    options.include("patterns", "materials/procedural.glsl");
    return {fmt::format("uniform vec3 {0}_colors[2];\nuniform vec4 {0}_settings;\nuniform float {0}_detail;", name),
            blend("width"), blend("footprint(uv)"), fmt::format("vec2({}_detail)", name)};
}

Lookup lookup_of(ShaderOptions& options, const MapSlot& slot, TextureLoader& textures, const PassOutputs& outputs) {
    if (const std::optional<MapImage> image = map_image(slot, textures, outputs))
        return image_lookup(options, slot, *image, textures.samples);
    return std::visit(
        [&]<class Type>(const Type& type) -> Lookup {
            if constexpr (std::is_base_of_v<Pattern, Type>)
                return pattern_lookup(options, slot, type, call_of(type));
            else
                slot.texture->location.fail(fmt::format("a {} texture cannot be used here", Type::type_name),
                                            Type::doc);
        },
        slot.texture->type);
}

// Models often pack occlusion, roughness and metalness into one image, which is then read once.
bool reads_the_same(const MapSlot& a, const MapSlot& b) {
    if (!a.texture || a.kind != b.kind || a.texture->uv_set != b.texture->uv_set ||
        uv_matrix(*a.texture) != uv_matrix(*b.texture))
        return false;
    const auto* first = std::get_if<ImageTexture>(&a.texture->type);
    const auto* second = std::get_if<ImageTexture>(&b.texture->type);
    return first != nullptr && second != nullptr && first->file.empty() && second->file.empty() &&
           first->from_model.hash == second->from_model.hash && first->sampler == second->sampler;
}

constexpr const char* map_functions = R"({declarations}
{transform}
vec4 {name}_at(vec2 uv, float mesh_width) {{
    vec2 width = (abs(u_{name}_transform[0]) + abs(u_{name}_transform[1])) * mesh_width;
    uv = u_{name}_transform * vec3(uv, 1.0);
    return {at};
}}
vec2 {name}_texel() {{ return {texel} / max(vec2(length(u_{name}_transform[0]), length(u_{name}_transform[1])), 1e-6); }}
#ifdef STAGE_FRAGMENT
vec4 {name}_read(vec2 uv) {{
    uv = u_{name}_transform * vec3(uv, 1.0);
    return {filtered};
}}
vec4 {name}(Vertex v) {{ return {read}; }}
#endif)";

void add_map_functions(ShaderOptions& options, const MapSlot& slot, const Lookup& lookup) {
    const int set = slot.kind == MapKind::light ? 1 : slot.texture->uv_set;
    // A normal map is never triplanar: its three readings would each be in another tangent frame.
    const std::string read = set == 0 && !slot.name.ends_with("normal_map")
                                 ? fmt::format("PROJECTED({}_read, v)", slot.name)
                                 : fmt::format("{}_read(v.uv{})", slot.name, set == 0 ? "" : std::to_string(set));
    if (slot.kind == MapKind::light)
        options.define("LIGHTMAPPED").generate("lightmaps", fmt::format("baked_light += {}(v).rgb;", slot.name));
    const glm::dmat3x2 matrix = uv_matrix(*slot.texture);
    options.set("u_" + slot.name + "_transform", matrix);
    const std::string transform = matrix == glm::dmat3x2(1)
                                      ? fmt::format("const mat3x2 u_{}_transform = mat3x2(1.0);", slot.name)
                                      : fmt::format("uniform mat3x2 u_{}_transform;", slot.name);
    options.generate("maps", fmt::format(fmt::runtime(map_functions), fmt::arg("name", slot.name),
                                         fmt::arg("declarations", lookup.declarations), fmt::arg("at", lookup.at),
                                         fmt::arg("filtered", lookup.filtered), fmt::arg("texel", lookup.texel),
                                         fmt::arg("read", read), fmt::arg("transform", transform)));
}

}  // namespace

glm::dmat3x2 uv_matrix(const Texture& texture) {
    const double angle = glm::radians(texture.rotation);
    const glm::dvec2 along(std::cos(angle), std::sin(angle));
    return {along * texture.scale.x, glm::dvec2(-along.y, along.x) * texture.scale.y, texture.offset};
}

std::optional<MapImage> map_image(const MapSlot& slot, TextureLoader& textures, const PassOutputs& outputs) {
    const auto with_sampler = [&](const LoadedImage& loaded, Sampler sampler) {
        const bool clear_border =
            slot.kind == MapKind::color_and_alpha && sampler.wrap_u == Wrap::border && sampler.border.a < 1;
        const bool translucent = loaded.translucent || clear_border;
        if (translucent) sampler.border = premultiplied(sampler.border);
        return MapImage{loaded.texture, sampler, translucent};
    };
    if (const auto* image = std::get_if<ImageTexture>(&slot.texture->type))
        return with_sampler(textures.get(*image, texel_options(*image, slot.kind, textures.encoding)), image->sampler);
    if (const auto* card = std::get_if<TestCard>(&slot.texture->type)) {
        const ImageTexture like{.sampler = card->sampler, .flip = card->flip};
        return with_sampler(textures.get(*card, texel_options(like, slot.kind, textures.encoding)), card->sampler);
    }
    const auto* reference = std::get_if<TextureReference>(&slot.texture->type);
    if (reference == nullptr) return std::nullopt;
    const SourceLocation& location = slot.texture->location;
    const StoredTexture& stored = outputs.texture(reference->name, location);
    const Sampler sampler = reference->sampler.applied_to(stored.sampler);
    if (stored.spec().layout != gl::TextureType::texture_2d || gl::traits_of(stored.spec().format).is_integer())
        location.fail("a built-in material can read only a plain 2d target that holds no integers");
    return with_sampler({stored.get(false, sampler.mips != Mips::none), false}, sampler);
}

TexelOptions texel_options(const ImageTexture& image, MapKind kind, Encoding encoding) {
    const Encoding by_use = kind == MapKind::data ? Encoding::none : encoding;
    return {.encoding = !image.srgb   ? by_use
                        : *image.srgb ? Encoding::srgb
                                      : Encoding::none,
            .alpha_is_opacity = kind == MapKind::color_and_alpha,
            .mips = image.sampler.mips != Mips::none,
            .flip = image.flip.value_or(true),
            .swizzle = image.swizzle,
            .heeds_color_space = image.heeds_color_space && !image.srgb && by_use == Encoding::srgb};
}

bool add_maps(ShaderOptions& options, const std::vector<MapSlot>& slots, TextureLoader& textures,
              const PassOutputs& outputs) {
    bool translucent = false;
    for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
        if (!slot->texture) {
            options.alias(slot->name + "(v)", "vec4(1.0)");
            continue;
        }
        options.alias("HAS_" + uppercase(slot->name), "");
        const auto twin =
            std::find_if(slots.begin(), slot, [&](const MapSlot& other) { return reads_the_same(other, *slot); });
        if (twin != slot) {
            for (const char* ending : {"", "_at", "_texel"}) options.alias(slot->name + ending, twin->name + ending);
            continue;
        }
        const Lookup lookup = lookup_of(options, *slot, textures, outputs);
        add_map_functions(options, *slot, lookup);
        translucent = translucent || lookup.translucent;
    }
    return translucent;
}

void add_baked_lightmap(ShaderOptions& options, const gl::Texture& lightmap) {
    const OptionalTexture untransformed = Texture{};
    const MapSlot slot{"baked_lightmap", untransformed, MapKind::light};
    add_map_functions(options, slot, image_lookup(options, slot, {lightmap, bilinear_clamp, false}, 1));
}

}  // namespace tintype
