#include "world/assets.hpp"

#include "world/import/import.hpp"
#include "world/mesh/shapes.hpp"
#include "world/mesh/tangents.hpp"

namespace tintype {

RequiredAttributes required_attributes(const Material& material) {
    RequiredAttributes needs;
    if (const auto* pbr = material.as<Pbr>()) {
        if (pbr->anisotropy.value > 0) needs.tangents_from = 0;
        if (pbr->clearcoat_normal_map) needs.tangents_from = pbr->clearcoat_normal_map->uv_set;
    }
    const Lit* lit = material.lit();
    if (lit != nullptr && lit->normal_map) needs.tangents_from = lit->normal_map->uv_set;
    const auto* phong = material.as<Phong>();
    needs.normals = needs.tangents_from || (phong != nullptr && phong->shading == Shading::vertex) ||
                    material.as<GlslMaterial>() != nullptr || material.as<Toon>() != nullptr ||
                    (lit != nullptr && (lit->displacement || lit->hooks || lit->smoothing > 0));
    return needs;
}

std::shared_ptr<const Model> Assets::model(const FileRef& file, const ModelAccess& access, Inputs& inputs) {
    const FileData& content = inputs.read(file);
    const std::string key =
        content.hash + (access.may_lack_materials ? "?" : "!") + (access.splits_parts ? "/" : "+") + file.path.string();
    if (const CachedModel* cached = models_.find(key);
        cached != nullptr && ModelFiles(file.path, access, inputs).lookups_unchanged(cached->lookups))
        return cached->model;
    ModelFiles files(file.path, access, inputs);
    const auto model = std::make_shared<Model>(file.with_error_location([&] { return import_model(content, files); }));
    std::ranges::copy(files.warnings(), std::back_inserter(model->warnings));
    const std::size_t file_bytes = content.bytes.size() + files.bytes_read();
    models_.insert(key, {model, files.lookups()}, model->bytes() + file_bytes);

    // The driver is about to copy the meshes. A large model should not be in memory three times.
    constexpr std::size_t large = 128 << 20;
    if (file_bytes > large) {
        inputs.release(file.path);
        for (const ModelFiles::Lookup& lookup : files.lookups())
            if (lookup.kind == ModelFiles::Kind::buffer) inputs.release(lookup.path);
    }
    return model;
}

MeshPtr Assets::cached_mesh(const std::string& key, const std::function<Mesh()>& build) {
    if (const MeshPtr* cached = meshes_.find(key)) return *cached;
    MeshPtr mesh = finalize_mesh(build(), key);
    meshes_.insert(key, mesh, mesh->bytes());
    return mesh;
}

MeshPtr Assets::shape(const Shape& shape, Inputs& inputs) {
    const auto* terrain = std::get_if<Terrain>(&shape.type);
    if (terrain == nullptr || terrain->file.empty())
        return cached_mesh(shape.digest, [&] { return build_shape(shape, nullptr); });
    const FileData& heights = inputs.read(terrain->file);
    return cached_mesh(shape.digest + heights.hash,
                       [&] { return terrain->file.with_error_location([&] { return build_shape(shape, &heights); }); });
}

MeshPtr Assets::with_attributes(const MeshPtr& mesh, const RequiredAttributes& needs) {
    const bool lacks_normals = needs.normals && mesh->normals.empty();
    const bool lacks_tangents = needs.tangents_from && mesh->tangents.empty();
    if (mesh->topology != Topology::triangles || (!lacks_normals && !lacks_tangents)) return mesh;
    const std::string key =
        mesh->key + (lacks_tangents ? "+tangents" + std::to_string(*needs.tangents_from) : "+normals");
    return cached_mesh(key, [&] {
        Mesh result = *mesh;
        if (result.normals.empty()) add_flat_normals(result);
        if (lacks_tangents) add_tangents(result, *needs.tangents_from);
        return result;
    });
}

}  // namespace tintype
