#include "world/import/fbx/material.hpp"

#include "base/text.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"

#include <algorithm>

namespace tintype::fbx {
namespace {

std::array<std::string_view, 3> file_names(const Object& object) {
    return {object["RelativeFilename"].text(), object["FileName"].text(), object["Filename"].text()};
}

bool has_content(const Object& video) {
    return std::ranges::any_of(video["Content"].values, [](const Value& value) { return !value.bytes.empty(); });
}

}  // namespace

// Each list of names holds those of Maya's Standard Surface and Stingray materials, of 3ds Max's Physical and PBR
// materials, and last FBX's own.
class MaterialReader::Converter {
public:
    Converter(MaterialReader& reader, const Object& material, const std::vector<std::string>& uv_names)
        : reader_(reader), material_(material), uv_names_(uv_names) {}

    PhongMaterial convert() {
        PhongMaterial phong{.diffuse = color("Diffuse"), .emissive = color("Emissive"), .opacity = opacity()};
        if (lowercase(material_["ShadingModel"].text()) != "lambert") {
            phong.specular = material_.vector("SpecularColor");
            phong.shininess = number({"ShininessExponent", "Shininess"});
            // Blender's formula, which holds only up to 100.
            if (phong.shininess >= 0 && phong.shininess <= 100) phong.roughness = 1 - std::sqrt(*phong.shininess) / 10;
        }
        for (const char* name :
             {"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"})
            if (const std::optional<glm::dvec3> base = material_.vector(name)) phong.diffuse = *base;
        if (const auto roughness = number(
                {"Maya|specularRoughness", "Maya|roughness", "3dsMax|Parameters|roughness", "3dsMax|main|roughness"}))
            phong.roughness = material_.number("3dsMax|Parameters|roughness_inv") == 1 ? 1 - *roughness : *roughness;
        if (const auto glossiness = number({"3dsMax|main|glossiness"})) phong.roughness = 1 - *glossiness;
        phong.metallic =
            number({"Maya|metalness", "Maya|metallic", "3dsMax|Parameters|metalness", "3dsMax|main|metalness"});
        if (reader_.is_from_blender_) phong.metallic = material_.number("ReflectionFactor");
        read_maps(phong);
        return phong;
    }

private:
    using Names = std::initializer_list<std::string_view>;

    std::optional<double> number(Names names) const {
        for (const std::string_view name : names)
            if (const std::optional<double> value = material_.number(name)) return value;
        return std::nullopt;
    }

    std::optional<glm::vec3> color(const std::string& name) const {
        const std::optional<glm::dvec3> value = material_.vector(name + "Color");
        if (!value) return material_.vector(name);
        return *value * material_.number(name + "Factor").value_or(1);
    }

    // Blender and 3ds Max vary the factor, and Maya the colour. None of them intends an invisible material.
    double opacity() const {
        const double factor = material_.number("TransparencyFactor").value_or(0);
        if (factor > 0 && factor < 1) return 1 - factor;
        const glm::dvec3 tint = material_.vector("TransparentColor").value_or(glm::dvec3(0));
        const double result = material_.number("Opacity").value_or(1 - factor * (tint.r + tint.g + tint.b) / 3);
        return result > 0 ? result : 1;
    }

    void read_maps(PhongMaterial& phong) {
        phong.diffuse_map = texture({"Maya|baseColor", "Maya|TEX_color_map", "3dsMax|Parameters|base_color_map",
                                     "3dsMax|main|base_color_map", "Maya|DiffuseTexture", "DiffuseColor"});
        if (phong.diffuse_map) phong.diffuse.reset();  // A map replaces the colour.
        phong.emissive_map = texture({"Maya|emissionColor", "Maya|TEX_emissive_map", "3dsMax|Parameters|emit_color_map",
                                      "3dsMax|main|emit_color_map", "EmissiveColor", "EmissiveFactor"});
        phong.opacity_map = texture({"Maya|opacity", "3dsMax|Parameters|cutout_map", "3dsMax|main|opacity_map",
                                     "TransparentColor", "TransparencyFactor"});
        phong.roughness_map = texture({"Maya|specularRoughness", "Maya|TEX_roughness_map",
                                       "3dsMax|Parameters|roughness_map", "3dsMax|main|roughness_map"});
        phong.metallic_map = texture({"Maya|metalness", "Maya|TEX_metallic_map", "3dsMax|Parameters|metalness_map",
                                      "3dsMax|main|metalness_map"});
        phong.occlusion_map = texture({"Maya|TEX_ao_map", "3dsMax|main|ao_map"});
        phong.bump_map = texture({"Maya|normalCamera", "Maya|TEX_normal_map", "3dsMax|Parameters|bump_map",
                                  "3dsMax|main|norm_map", "Maya|NormalTexture", "NormalMap", "Bump"});
        // FBX has no slots for these, so Blender uses others.
        if (!reader_.is_from_blender_) return;
        phong.roughness_map = texture({"ShininessExponent"});
        phong.metallic_map = texture({"ReflectionFactor"});
    }

    // Of a layered texture, or of one that only converts another, this is the first image.
    OptionalTexture texture(Names slots) {
        for (const std::string_view slot : slots) {
            for (auto [object, property] : material_.children) {
                if (property != slot) continue;
                for (int depth = 0; depth < 4 && (object->is("Texture") || object->is("LayeredTexture")); ++depth) {
                    if (const std::optional<FileData> image = reader_.image(*object)) return placed(*object, *image);
                    const auto inner =
                        std::ranges::find_if(object->children, [](auto link) { return link.object->is("Texture"); });
                    if (inner == object->children.end()) break;
                    object = inner->object;
                }
            }
        }
        return std::nullopt;
    }

    Texture placed(const Object& object, const FileData& image) const {
        const auto wrap = [&](const char* name) { return object.number(name) == 1 ? Wrap::clamp : Wrap::repeat; };
        const auto set = std::ranges::find(uv_names_, object.text("UVSet"));
        return {.type = ImageTexture{.from_model = image,
                                     .sampler = {.wrap_u = wrap("WrapModeU"), .wrap_v = wrap("WrapModeV")}},
                .scale = object.vector("Scaling").value_or(glm::dvec3(1)),
                .offset = object.vector("Translation").value_or(glm::dvec3(0)),
                .rotation = object.vector("Rotation").value_or(glm::dvec3(0)).z,
                .uv_set = set != uv_names_.end() ? int(set - uv_names_.begin()) : 0};
    }

    MaterialReader& reader_;
    const Object& material_;
    const std::vector<std::string>& uv_names_;
};

MaterialReader::MaterialReader(const Document& document, const Objects& objects, ModelFiles& files)
    : document_(document), files_(files),
      is_from_blender_(document["FBXHeaderExtension"]["Creator"].text().starts_with("Blender")) {
    for (const Object* video : objects.all())
        if (video->is("Video") && has_content(*video))
            for (const std::string_view name : file_names(*video))
                if (!name.empty()) embedded_[name] = &(*video)["Content"];
}

std::optional<FileData> MaterialReader::image(const Object& texture) {
    std::vector<std::string> names;
    const Record* content = nullptr;
    std::vector<const Object*> sources = texture.children_of_type("Video");
    sources.insert(sources.begin(), &texture);
    for (const Object* source : sources) {
        for (const std::string_view name : file_names(*source)) {
            if (embedded_.contains(name)) content = embedded_.at(name);
            if (!name.empty() && name != ".") names.emplace_back(name);
        }
        if (has_content(*source)) content = &(*source)["Content"];
    }
    if (content != nullptr) {
        const auto [known, is_new] = decoded_.try_emplace(content);
        if (!is_new) return known->second;
        std::string bytes;
        for (const Value& value : content->values)
            bytes += document_.is_binary() ? std::string(value.bytes) : decode_base64(value.bytes).value_or("");
        return known->second = FileData::of(document_.file.name + '#' + (names.empty() ? texture.name() : names[0]),
                                            std::move(bytes));
    }
    if (names.empty()) return std::nullopt;
    const auto found =
        std::ranges::find_if(names, [&](const std::string& name) { return files_.has(name, ModelFiles::Kind::image); });
    return files_.read(found != names.end() ? *found : names[0], ModelFiles::Kind::image, {document_.file.name});
}

MaterialPtr MaterialReader::read(const Object& material, const std::vector<std::string>& uv_names) {
    MaterialPtr& known = known_[{&material, uv_names.size() > 1 ? uv_names : std::vector<std::string>()}];
    if (!known) known = convert_material(Converter(*this, material, uv_names).convert(), material.name());
    return known;
}

}  // namespace tintype::fbx
