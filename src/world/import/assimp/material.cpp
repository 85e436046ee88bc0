#include "world/import/assimp/material.hpp"

#include "world/import/common/phong_material.hpp"

#include <assimp/scene.h>

namespace tintype {
namespace {

class AssimpMaterialReader {
public:
    AssimpMaterialReader(const aiScene& scene, const aiMaterial& material, const FileData& file, ModelFiles& files)
        : scene_(scene), material_(material), file_(file), files_(files) {}

    PhongMaterial read() {
        PhongMaterial phong{.diffuse = color(AI_MATKEY_COLOR_DIFFUSE),
                            .specular = color(AI_MATKEY_COLOR_SPECULAR),
                            .emissive = color(AI_MATKEY_COLOR_EMISSIVE),
                            .opacity = value<float>(AI_MATKEY_OPACITY).value_or(1),
                            .shininess = value<float>(AI_MATKEY_SHININESS)};
        // Exporters disagree on whether 0 means opaque or transparent, and none of them intends an invisible material.
        if (phong.opacity <= 0) phong.opacity = 1;
        read_maps(phong);

        // Collada's <lambert> and 3DS's Gouraud shading have no highlight. Collada's <constant> shows its emission.
        if (value<int>(AI_MATKEY_SHADING_MODEL) == aiShadingMode_Gouraud) phong.specular = glm::vec3(0);
        if (value<int>(AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading) {
            phong.unlit = true;
            if (phong.emissive_map || phong.emissive != glm::vec3(0)) {
                phong.diffuse = phong.emissive;
                phong.diffuse_map = phong.emissive_map;
            }
        }
        return phong;
    }

private:
    template <class Value>
    std::optional<Value> value(const char* key, unsigned type, unsigned index) const {
        Value result{};
        return material_.Get(key, type, index, result) == AI_SUCCESS ? std::optional(result) : std::nullopt;
    }

    std::optional<glm::vec3> color(const char* key, unsigned type, unsigned index) const {
        const std::optional<aiColor3D> found = value<aiColor3D>(key, type, index);
        return found ? std::optional(glm::vec3(found->r, found->g, found->b)) : std::nullopt;
    }

    void read_maps(PhongMaterial& phong) {
        phong.diffuse_map = texture(aiTextureType_DIFFUSE);
        if (phong.diffuse_map) phong.diffuse.reset();  // In these formats a map replaces the colour.
        phong.emissive_map = texture(aiTextureType_EMISSIVE);
        phong.opacity_map = texture(aiTextureType_OPACITY);
        phong.bump_map = texture(aiTextureType_NORMALS);
        if (!phong.bump_map) phong.bump_map = texture(aiTextureType_HEIGHT);
    }

    FileData image(const std::string& name) {
        // Collada embeds whole image files, which assimp marks by a height of 0.
        const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str());
        if (embedded == nullptr || embedded->mHeight != 0 || embedded->mWidth == 0)
            return files_.read(name, ModelFiles::Kind::image, {file_.name});
        return FileData::of(file_.name + '#' + name,
                            {reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth});
    }

    Wrap wrap(const char* key, unsigned type, unsigned index) const {
        const int mode = value<int>(key, type, index).value_or(aiTextureMapMode_Wrap);
        return mode == aiTextureMapMode_Wrap     ? Wrap::repeat
               : mode == aiTextureMapMode_Mirror ? Wrap::mirror
                                                 : Wrap::clamp;
    }

    OptionalTexture texture(aiTextureType kind) {
        const std::optional<aiString> name = value<aiString>(AI_MATKEY_TEXTURE(kind, 0));
        if (!name || name->length == 0) return std::nullopt;
        const aiUVTransform uv_transform =
            value<aiUVTransform>(AI_MATKEY_UVTRANSFORM(kind, 0)).value_or(aiUVTransform());
        const int uv_set = value<int>(AI_MATKEY_UVWSRC(kind, 0)).value_or(0);
        return Texture{.type = ImageTexture{.from_model = image(name->C_Str()),
                                            .sampler = {.wrap_u = wrap(AI_MATKEY_MAPPINGMODE_U(kind, 0)),
                                                        .wrap_v = wrap(AI_MATKEY_MAPPINGMODE_V(kind, 0))}},
                       .scale = {uv_transform.mScaling.x, uv_transform.mScaling.y},
                       .offset = {uv_transform.mTranslation.x, uv_transform.mTranslation.y},
                       .uv_set = uv_set > 0 && uv_set < std::ssize(Mesh().uvs) ? uv_set : 0};
    }

    const aiScene& scene_;
    const aiMaterial& material_;
    const FileData& file_;
    ModelFiles& files_;
};

}  // namespace

MaterialPtr read_assimp_material(const aiScene& scene, const aiMaterial& material, const FileData& file,
                                 ModelFiles& files) {
    // assimp's default material is grey and has this name, but a file may use the name too.
    aiColor3D color(0.6F);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    if (material.GetName() == aiString(AI_DEFAULT_MATERIAL_NAME) && color.r == color.g && color.g == color.b &&
        material.GetTextureCount(aiTextureType_DIFFUSE) == 0)
        return nullptr;
    return convert_material(AssimpMaterialReader(scene, material, file, files).read(), material.GetName().C_Str());
}

}  // namespace tintype
