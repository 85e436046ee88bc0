#pragma once

#include "base/cache.hpp"
#include "scene/shape.hpp"
#include "world/import/common/model_files.hpp"
#include "world/model/model.hpp"

namespace tintype {

// The vertex attributes that a material needs, and that a mesh may lack.
struct RequiredAttributes {
    bool normals = false;
    std::optional<int> tangents_from{};  // The set of texture coordinates that tangents follow.
};

RequiredAttributes required_attributes(const Material& material);

// A cache of meshes and models, keyed by their contents. It lasts from job to job.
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
