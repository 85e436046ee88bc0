#pragma once

#include "base/cache.hpp"
#include "scene/shape.hpp"
#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// What a material needs of a mesh that may lack it.
struct RequiredAttributes {
    bool normals = false;
    std::optional<int> tangents_from{};  // A set of texture coordinates.
};

RequiredAttributes required_attributes(const Material& material);

// Meshes and models, kept from job to job by their contents.
class Assets {
public:
    std::shared_ptr<const Model> model(const FileRef& file, const ModelAccess& access, Inputs& inputs);
    MeshPtr shape(const Shape& shape, Inputs& inputs);
    MeshPtr with_attributes(const MeshPtr& mesh, const RequiredAttributes& needs);

private:
    struct CachedModel {
        std::shared_ptr<const Model> model;
        std::vector<ModelFiles::Lookup> lookups;
    };

    MeshPtr cached_mesh(const std::string& key, const std::function<Mesh()>& build);

    Cache<CachedModel> models_{{.bytes = 192 << 20, .entries = 16}};
    Cache<MeshPtr> meshes_{{.bytes = 128 << 20, .entries = 64}};
};

}  // namespace tintype
