#include "world/import/gltf/material.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace tintype {
namespace {

Wrap read_wrap(const JsonView& value) {
    constexpr int repeat = 10497, clamp_to_edge = 33071, mirrored_repeat = 33648;
    const std::int64_t code = value.count(repeat);
    if (code != repeat && code != clamp_to_edge && code != mirrored_repeat) value.fail("unknown wrap mode");
    return code == repeat ? Wrap::repeat : code == clamp_to_edge ? Wrap::clamp : Wrap::mirror;
}

// The codes are OpenGL's: 0x260x without mip levels and 0x270x with, bit 0 for linear texels, bit 1 for linear levels.
Sampler read_sampler(const JsonView& entry) {
    const std::int64_t minify = entry["minFilter"].count(0x2703);
    return {.wrap_u = read_wrap(entry["wrapS"]),
            .wrap_v = read_wrap(entry["wrapT"]),
            .magnify_linear = (entry["magFilter"].count(0x2601) & 1) != 0,
            .minify_linear = (minify & 1) != 0,
            .mips = minify < 0x2700     ? Mips::none
                    : (minify & 2) != 0 ? Mips::linear
                                        : Mips::nearest};
}

double unit_number(const JsonView& value, double fallback) {
    return std::clamp(value.number(fallback), 0.0, 1.0);
}
double non_negative_number(const JsonView& value, double fallback) {
    return std::clamp(value.number(fallback), 0.0, Range::max_magnitude);
}

glm::vec3 read_color(const JsonView& value, double fallback) {
    return glm::clamp(value.vector(glm::dvec3(fallback)), 0.0, Range::max_magnitude);
}

class MaterialReader {
public:
    MaterialReader(const JsonView& entry, const GltfTextures& textures, std::vector<int>& uv_sets)
        : entry_(entry), textures_(textures), uv_sets_(uv_sets) {}

    Material read() {
        const JsonView core = entry_["pbrMetallicRoughness"];
        Material material;
        const JsonView spec_gloss = extension("pbrSpecularGlossiness");
        const glm::dvec4 color =
            glm::clamp((spec_gloss ? spec_gloss["diffuseFactor"] : core["baseColorFactor"]).vector(glm::dvec4(1)), 0.0,
                       Range::max_magnitude);
        material.color = material.written_color = color;
        material.opacity = std::min(color.a, 1.0);
        material.texture = texture(spec_gloss ? spec_gloss["diffuseTexture"] : core["baseColorTexture"]);
        material.alpha_mode = alpha_mode();
        material.alpha_cutoff = non_negative_number(entry_["alphaCutoff"], 0.5);
        material.double_sided = entry_["doubleSided"].boolean(false);
        if (extension("unlit"))
            material.type = Unlit{};
        else
            material.type = pbr(core);
        return material;
    }

private:
    JsonView extension(const std::string& name) const { return entry_["extensions"]["KHR_materials_" + name]; }

    AlphaMode alpha_mode() const {
        const std::string mode = entry_["alphaMode"].string("OPAQUE");
        if (mode == "OPAQUE") return AlphaMode::opaque;
        if (mode == "MASK") return AlphaMode::mask;
        if (mode == "BLEND") return AlphaMode::blend;
        entry_["alphaMode"].fail("unknown alpha mode " + in_quotes(mode), "choose from OPAQUE, MASK, BLEND");
    }

    Pbr pbr(const JsonView& core) {
        Pbr pbr;
        pbr.metallic = unit_number(core["metallicFactor"], 1);
        pbr.roughness = unit_number(core["roughnessFactor"], 1);
        pbr.metallic_roughness_map = texture(core["metallicRoughnessTexture"]);
        pbr.normal_map = texture(entry_["normalTexture"]);
        pbr.normal_scale = entry_["normalTexture"]["scale"].number(1);
        pbr.occlusion_map = texture(entry_["occlusionTexture"]);
        pbr.occlusion_strength = unit_number(entry_["occlusionTexture"]["strength"], 1);
        pbr.emissive = read_color(entry_["emissiveFactor"], 0);
        pbr.emissive_strength = non_negative_number(extension("emissive_strength")["emissiveStrength"], 1);
        pbr.emissive_map = texture(entry_["emissiveTexture"]);
        read_layers(pbr);
        if (const JsonView spec_gloss = extension("pbrSpecularGlossiness")) {
            constexpr float dielectric_f0 = 0.04F;
            pbr.metallic = 0;
            pbr.metallic_roughness_map.reset();
            pbr.roughness = 1 - unit_number(spec_gloss["glossinessFactor"], 1);
            pbr.specular_color = read_color(spec_gloss["specularFactor"], 1) / dielectric_f0;
            pbr.specular_color_map = texture(spec_gloss["specularGlossinessTexture"]);
            pbr.glossiness_in_specular_map = true;
        }
        return pbr;
    }

    TexturedScalar mapped(const JsonView& entry, const std::string& name, double fallback) {
        return {unit_number(entry[name + "Factor"], fallback), texture(entry[name + "Texture"])};
    }

    void read_layers(Pbr& pbr) {
        const double ior = extension("ior")["ior"].number(1.5);
        pbr.ior = ior == 0 ? 1000 : std::clamp(ior, 1.0, 1000.0);  // 0 stands for infinity.
        pbr.specular = mapped(extension("specular"), "specular", 1);
        pbr.specular_color = read_color(extension("specular")["specularColorFactor"], 1);
        pbr.specular_color_map = texture(extension("specular")["specularColorTexture"]);

        const JsonView coat = extension("clearcoat");
        pbr.clearcoat = mapped(coat, "clearcoat", 0);
        pbr.clearcoat_roughness = mapped(coat, "clearcoatRoughness", 0);
        pbr.clearcoat_normal_map = texture(coat["clearcoatNormalTexture"]);
        pbr.clearcoat_normal_scale = coat["clearcoatNormalTexture"]["scale"].number(1);

        pbr.sheen_color = read_color(extension("sheen")["sheenColorFactor"], 0);
        pbr.sheen_color_map = texture(extension("sheen")["sheenColorTexture"]);
        pbr.sheen_roughness = mapped(extension("sheen"), "sheenRoughness", 0);

        const JsonView volume = extension("volume");
        pbr.transmission = mapped(extension("transmission"), "transmission", 0);
        pbr.thickness = {non_negative_number(volume["thicknessFactor"], 0), texture(volume["thicknessTexture"])};
        pbr.attenuation_color = read_color(volume["attenuationColor"], 1);
        if (non_negative_number(volume["attenuationDistance"], 0) > 0)
            pbr.attenuation_distance = volume["attenuationDistance"].number();

        pbr.dispersion = non_negative_number(extension("dispersion")["dispersion"], 0);

        const JsonView diffuse = extension("diffuse_transmission");
        pbr.diffuse_transmission = mapped(diffuse, "diffuseTransmission", 0);
        pbr.diffuse_transmission_color = read_color(diffuse["diffuseTransmissionColorFactor"], 1);
        pbr.diffuse_transmission_color_map = texture(diffuse["diffuseTransmissionColorTexture"]);

        const JsonView iridescence = extension("iridescence");
        pbr.iridescence = mapped(iridescence, "iridescence", 0);
        pbr.iridescence_ior = std::max(non_negative_number(iridescence["iridescenceIor"], 1.3), 1.0);
        pbr.iridescence_thickness = {non_negative_number(iridescence["iridescenceThicknessMinimum"], 100),
                                     non_negative_number(iridescence["iridescenceThicknessMaximum"], 400)};
        pbr.iridescence_thickness_map = texture(iridescence["iridescenceThicknessTexture"]);

        const JsonView anisotropy = extension("anisotropy");
        pbr.anisotropy = {unit_number(anisotropy["anisotropyStrength"], 0), texture(anisotropy["anisotropyTexture"])};
        pbr.anisotropy_rotation = glm::degrees(anisotropy["anisotropyRotation"].number(0));
    }

    int uv_slot(const JsonView& set) {
        const auto number = int(std::min<std::int64_t>(set.count(0), 255));
        if (std::ranges::count(uv_sets_, number) == 0) uv_sets_.push_back(number);
        const auto slot = int(std::ranges::find(uv_sets_, number) - uv_sets_.begin());
        if (slot >= int(Mesh().uvs.size()))
            set.fail("the material uses more sets of texture coordinates than the limit of 4");
        return slot;
    }

    OptionalTexture texture(const JsonView& info) {
        std::optional<ImageTexture> image = info ? textures_(info["index"]) : std::nullopt;
        if (!image) return std::nullopt;

        // Our v counts from the bottom and glTF's from the top. The flip changes only the transform's offset.
        const JsonView transform = info["extensions"]["KHR_texture_transform"];
        const glm::dvec2 scale = transform["scale"].vector(glm::dvec2(1));
        const glm::dvec2 offset = transform["offset"].vector(glm::dvec2(0));
        const double angle = transform["rotation"].number(0);
        return Texture{.type = std::move(*image),
                       .scale = scale,
                       .offset = {offset.x + std::sin(angle) * scale.y, 1 - offset.y - std::cos(angle) * scale.y},
                       .rotation = glm::degrees(angle),
                       .uv_set = uv_slot(transform["texCoord"] ? transform["texCoord"] : info["texCoord"])};
    }

    JsonView entry_;
    const GltfTextures& textures_;
    std::vector<int>& uv_sets_;
};

}  // namespace

std::optional<ImageTexture> read_gltf_texture(GltfFile& file, const JsonView& entry) {
    const JsonView webp = entry["extensions"]["EXT_texture_webp"]["source"], source = webp ? webp : entry["source"];
    if (!source && entry["extensions"]["KHR_texture_basisu"])
        entry.fail("KTX2 textures (KHR_texture_basisu) are not supported, and this one has no fallback image",
                   "export the model with PNG, JPEG or WebP textures");
    if (!source) return std::nullopt;
    ImageTexture image{.from_model = file.image(source), .heeds_color_space = false};  // glTF 2.0, section 3.8.3.
    if (entry["sampler"]) image.sampler = read_sampler(file.item("samplers", entry["sampler"]));
    return image;
}

Material read_gltf_material(const JsonView& entry, const GltfTextures& textures, std::vector<int>& uv_sets) {
    return MaterialReader(entry, textures, uv_sets).read();
}

}  // namespace tintype
