#include "world/import/assimp/assimp.hpp"

#include "world/import/assimp/animation.hpp"
#include "world/import/assimp/file.hpp"
#include "world/import/assimp/material.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"
#include "world/import/common/polygons.hpp"
#include "world/import/common/two_sided_faces.hpp"

#include <assimp/scene.h>

#include <algorithm>

namespace tintype {
namespace {

glm::vec3 from_assimp(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

glm::dmat4 from_assimp(const aiMatrix4x4& rows) {
    glm::dmat4 matrix(1);
    for (unsigned row = 0; row < 3; ++row)
        for (int column = 0; column < 4; ++column) matrix[column][int(row)] = rows[row][column];
    return matrix;
}

std::vector<glm::vec3> from_assimp(const aiVector3D* vectors, unsigned count) {
    std::vector<glm::vec3> result(vectors != nullptr ? count : 0);
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = from_assimp(vectors[i]);
    return result;
}

// assimp's morph targets hold absolute values, and ours hold offsets from the base mesh.
MorphTarget read_assimp_target(const aiAnimMesh& target, const Mesh& base) {
    const auto offsets = [&](const aiVector3D* values, const std::vector<glm::vec3>& rest) {
        std::vector<glm::vec3> result =
            from_assimp(values, target.mNumVertices == rest.size() ? target.mNumVertices : 0);
        for (std::size_t i = 0; i < result.size(); ++i) result[i] -= rest[i];
        return result;
    };
    return {offsets(target.mVertices, base.positions), offsets(target.mNormals, base.normals)};
}

class AssimpImporter {
public:
    AssimpImporter(const FileData& file, ModelFiles& files)
        : file_(file), files_(files), scene_(parse_with_assimp(file)) {}

    Model import() {
        // A node has the same index in `sources` as in the model. assimp's root converts the file's units and axes.
        std::vector<const aiNode*> sources;
        const auto add = [&](const aiNode* source, std::optional<std::size_t> parent) {
            const Node node{.name = source->mName.C_Str(), .rest = {.matrix = from_assimp(source->mTransformation)}};
            names_.nodes.try_emplace(node.name, model_.add_node(node, parent));
            sources.push_back(source);
        };
        add(scene_->mRootNode, std::nullopt);
        for (std::size_t i = 0; i < sources.size(); ++i)
            for (const aiNode* child : std::span(sources[i]->mChildren, sources[i]->mNumChildren)) add(child, i);
        for (std::size_t i = 0; i < sources.size(); ++i) add_meshes(*sources[i], i);
        if (tally_.instances == 0) throw bad_file(file_.name, "the model has nothing to draw");
        for (const aiAnimation* animation : std::span(scene_->mAnimations, scene_->mNumAnimations))
            if (AnimationClip clip = read_assimp_clip(*animation, names_, model_, file_); !clip.channels.empty())
                model_.clips.push_back(std::move(clip));
        return std::move(model_);
    }

private:
    // An extra joint after the bones stands for the mesh's own node. Vertices that no bone moves are bound to it.
    std::vector<Influences> read_influences(const aiMesh& source) const {
        if (!source.HasBones()) return {};
        InfluenceTable table(file_, source.mNumVertices, source.mNumBones);
        for (unsigned joint = 0; joint < source.mNumBones; ++joint)
            for (const aiVertexWeight& influence :
                 std::span(source.mBones[joint]->mWeights, source.mBones[joint]->mNumWeights))
                if (influence.mWeight > 0)
                    table.add(checked_index(file_.name, influence.mVertexId, source.mNumVertices, "vertices"), joint,
                              influence.mWeight);
        return table.take();
    }

    Skin read_skin(const aiMesh& source, std::size_t mesh_node) const {
        Skin skin;
        for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
            const auto joint = names_.nodes.find(bone->mName.C_Str());
            const bool exists = joint != names_.nodes.end();  // A mesh may be exported without its skeleton.
            skin.joints.push_back(exists ? joint->second : mesh_node);
            skin.inverse_binds.push_back(exists ? from_assimp(bone->mOffsetMatrix) : glm::dmat4(1));
        }
        skin.joints.push_back(mesh_node);
        skin.inverse_binds.emplace_back(1);
        return skin;
    }

    Mesh read_vertices(const aiMesh& source) const {
        Mesh mesh{.positions = from_assimp(source.mVertices, source.mNumVertices),
                  .normals = from_assimp(source.mNormals, source.mNumVertices),
                  .influences = read_influences(source)};
        for (std::size_t set = 0; set < mesh.uvs.size(); ++set)
            for (const glm::vec3& uv : from_assimp(source.mTextureCoords[set], source.mNumVertices))
                mesh.uvs.at(set).emplace_back(uv);
        for (const aiColor4D& color : std::span(source.mColors[0], source.HasVertexColors(0) ? source.mNumVertices : 0))
            mesh.colors.push_back(linear_vertex_color({color.r, color.g, color.b, color.a}));
        drop_black_colors(mesh);
        for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes))
            mesh.targets.push_back(read_assimp_target(*target, mesh));
        return mesh;
    }

    std::map<Topology, std::vector<std::uint32_t>> read_faces(const aiMesh& source, const Mesh& vertices) {
        std::map<Topology, std::vector<std::uint32_t>> lists;
        Triangulator triangulator;
        std::vector<glm::dvec3> outline;
        for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
            tally_.add_vertices(face.mNumIndices);
            const std::span indices(face.mIndices, face.mNumIndices);
            outline.clear();
            for (const unsigned index : indices)
                outline.emplace_back(
                    vertices.positions[checked_index(file_.name, index, vertices.positions.size(), "vertices")]);
            if (indices.size() < 3)
                for (const unsigned index : indices) lists[Topology(indices.size())].push_back(index);
            for (const std::uint32_t corner : triangulator.split(outline))
                lists[Topology::triangles].push_back(indices[corner]);
        }
        return lists;
    }

    MaterialPtr material(unsigned index) {
        const auto [known, is_new] =
            materials_.try_emplace(checked_index(file_.name, index, scene_->mNumMaterials, "materials"));
        if (is_new) known->second = read_assimp_material(*scene_, *scene_->mMaterials[index], file_, files_);
        return known->second;
    }

    const std::vector<Primitive>& primitives(unsigned index) {
        const auto [known, is_new] =
            meshes_.try_emplace(checked_index(file_.name, index, scene_->mNumMeshes, "meshes"));
        if (!is_new) return known->second;
        const aiMesh& source = *scene_->mMeshes[index];
        const Mesh vertices = read_vertices(source);
        const MaterialPtr file_material = material(source.mMaterialIndex);
        for (auto& [topology, indices] : read_faces(source, vertices)) {
            Mesh mesh = vertices;
            mesh.topology = topology;
            mesh.indices = std::move(indices);
            drop_unused_vertices(mesh);
            known->second.push_back({finish_imported_mesh(std::move(mesh), file_, tally_.meshes++),
                                     file_material ? file_material : default_material(vertices)});
        }
        return known->second;
    }

    void add_meshes(const aiNode& source, std::size_t parent) {
        std::vector<unsigned> rigid;
        for (const unsigned index : std::span(source.mMeshes, source.mNumMeshes)) {
            tally_.add_instances(primitives(index).size());
            if (scene_->mMeshes[index]->HasBones() || scene_->mMeshes[index]->mNumAnimMeshes > 0)
                add_deformed_mesh(index, parent);
            else
                rigid.push_back(index);
        }
        if (rigid.empty()) return;
        const auto [known, is_new] = rigid_groups_.try_emplace(rigid);
        if (is_new) {
            for (const unsigned index : rigid) std::ranges::copy(primitives(index), std::back_inserter(known->second));
            separate_two_sided_faces(known->second);
        }
        model_.add_node({.primitives = known->second}, parent);
    }

    // assimp keeps skins and morph weights on meshes, and we keep them on nodes, so each gets a node of its own.
    void add_deformed_mesh(unsigned index, std::size_t parent) {
        Node node{.primitives = primitives(index)};
        const aiMesh& source = *scene_->mMeshes[index];
        if (source.HasBones()) {
            node.skin = model_.skins.size();
            model_.skins.push_back(read_skin(source, parent));
        }
        for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes))
            node.rest.weights.push_back(target->mWeight);
        if (!node.rest.weights.empty()) names_.morphed.emplace(model_.nodes[parent].name, model_.nodes.size());
        model_.add_node(std::move(node), parent);
    }

    const FileData& file_;
    ModelFiles& files_;
    std::shared_ptr<const aiScene> scene_;
    Model model_;
    NamedNodes names_;
    std::map<unsigned, MaterialPtr> materials_;
    std::map<unsigned, std::vector<Primitive>> meshes_;
    std::map<std::vector<unsigned>, std::vector<Primitive>> rigid_groups_;
    ModelTally tally_{file_};
};

}  // namespace

Model import_with_assimp(const FileData& file, ModelFiles& files) {
    return AssimpImporter(file, files).import();
}

}  // namespace tintype
