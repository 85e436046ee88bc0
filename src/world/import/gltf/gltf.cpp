#include "world/import/gltf/gltf.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/vectors.hpp"
#include "world/import/gltf/accessor.hpp"
#include "world/import/gltf/animation.hpp"
#include "world/import/gltf/lights_and_cameras.hpp"
#include "world/import/gltf/material.hpp"
#include "world/import/gltf/mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tintype {
namespace {

void check_extensions(const GltfFile& file, Diagnostics& warnings) {
    static const std::set<std::string> supported{"EXT_mesh_gpu_instancing",
                                                 "EXT_meshopt_compression",
                                                 "EXT_texture_webp",
                                                 "KHR_animation_pointer",
                                                 "KHR_draco_mesh_compression",
                                                 "KHR_lights_punctual",
                                                 "KHR_materials_anisotropy",
                                                 "KHR_materials_clearcoat",
                                                 "KHR_materials_diffuse_transmission",
                                                 "KHR_materials_dispersion",
                                                 "KHR_materials_emissive_strength",
                                                 "KHR_materials_ior",
                                                 "KHR_materials_iridescence",
                                                 "KHR_materials_pbrSpecularGlossiness",
                                                 "KHR_materials_sheen",
                                                 "KHR_materials_specular",
                                                 "KHR_materials_transmission",
                                                 "KHR_materials_variants",
                                                 "KHR_materials_volume",
                                                 "KHR_materials_unlit",
                                                 "KHR_mesh_quantization",
                                                 "KHR_node_visibility",
                                                 "KHR_texture_transform",
                                                 "KHR_xmp",
                                                 "KHR_xmp_json_ld"};  // The last two only describe the file.
    std::vector<std::string> missing;
    for (const JsonView& name : file["extensionsRequired"].items())
        if (!supported.contains(name.string())) missing.push_back(name.string());
    if (!missing.empty())
        file["extensionsRequired"].fail(
            missing.size() == 1
                ? "the model requires the extension " + missing[0] + ", which is not supported"
                : "the model requires the extensions " + join(missing, ", ") + ", which are not supported",
            std::ranges::count(missing, "KHR_texture_basisu") > 0
                ? "export it with PNG, JPEG or WebP textures in place of KTX2"
                : "");
    for (const JsonView& name : file["extensionsUsed"].items()) {
        if (supported.contains(name.string()) || name.string() == "KHR_texture_basisu")
            continue;  // For KHR_texture_basisu, the fallback images are used.
        warnings.push_back(
            name.error("the extension " + name.string() + " is not supported; the model is drawn without it")
                .as(Severity::warning));
    }
}

// Uses only the accessors' counts, so that the limit is checked before anything is allocated.
void check_vertex_count(const GltfFile& file) {
    std::int64_t total = 0;
    for (const JsonView& mesh : file["meshes"].items()) {
        for (const JsonView& primitive : mesh["primitives"].items()) {
            const JsonView index = primitive["indices"] ? primitive["indices"] : primitive["attributes"]["POSITION"];
            total += index ? file.item("accessors", index)["count"].count() : 0;
            if (total > limits::model_vertices)
                primitive.fail(fmt::format("the model has more vertices than the limit of {}", limits::model_vertices));
        }
    }
}

std::vector<double> read_numbers(const JsonView& list) {
    return vector_of(list.items(), [](const JsonView& item) { return item.number(); });
}

NodePose read_rest_pose(const JsonView& entry) {
    const glm::dvec4 rotation = entry["rotation"].vector(glm::dvec4(0, 0, 0, 1));
    NodePose pose{.translation = entry["translation"].vector(glm::dvec3(0)),
                  .rotation = {rotation.w, rotation.x, rotation.y, rotation.z},
                  .scale = entry["scale"].vector(glm::dvec3(1)),
                  .weights = read_numbers(entry["weights"]),
                  .is_visible = entry["extensions"]["KHR_node_visibility"]["visible"].boolean(true)};
    if (entry["matrix"]) {
        entry["matrix"].expect_size(16);
        pose.matrix.emplace(1);
        for (int i = 0; i < 16; ++i)
            if (i % 4 != 3) (*pose.matrix)[i / 4][i % 4] = entry["matrix"][i].number();
    }
    return pose;
}

void read_instances(GltfFile& file, const JsonView& attributes, Node& node) {
    std::vector<NodePose> poses;
    const auto read = [&](const char* name, int width, double& step, const auto& store) {
        if (!attributes[name]) return;
        const Accessor accessor(file, attributes[name]);
        if (accessor.count() > limits::instances)
            attributes[name].fail(fmt::format("more instances than the limit of {}", limits::instances));
        if (poses.empty()) poses.resize(accessor.count());
        if (accessor.components() != width || accessor.count() != poses.size())
            attributes[name].fail(fmt::format("expected {} numbers for each instance", width));
        const std::vector<float> values = accessor.floats();
        step = accessor.step();
        for (std::size_t i = 0; i < poses.size(); ++i) store(poses[i], &values[i * width]);
    };
    read("TRANSLATION", 3, node.instance_steps[0], [](NodePose& pose, const float* v) {
        pose.translation = {v[0], v[1], v[2]};
    });
    read("ROTATION", 4, node.instance_steps[1], [](NodePose& pose, const float* v) {
        pose.rotation = {v[3], v[0], v[1], v[2]};
    });
    read("SCALE", 3, node.instance_steps[2], [](NodePose& pose, const float* v) { pose.scale = {v[0], v[1], v[2]}; });
    std::ranges::transform(poses, std::back_inserter(node.instances), &NodePose::local);
}

class GltfImporter {
public:
    GltfImporter(const FileData& content, ModelFiles& files) : file_(content, files) {}

    Model import() {
        check_extensions(file_, model_.warnings);
        check_vertex_count(file_);
        if (const JsonView generator = file_["asset"]["generator"]) model_.generator = generator.text();
        for (const JsonView& entry : file_["extensions"]["KHR_materials_variants"]["variants"].items())
            model_.variants.push_back(entry["name"].string(""));
        for (const JsonView& entry : file_["cameras"].items()) model_.cameras.push_back(read_gltf_camera(entry));
        for (const JsonView& entry : file_["skins"].items()) model_.skins.push_back(read_gltf_skin(file_, entry));
        for (const JsonView& entry : file_["nodes"].items()) model_.nodes.push_back(read_node(entry));
        for (const JsonView& entry : file_["animations"].items())
            model_.clips.push_back(read_gltf_clip(file_, entry, targets_, model_.warnings));
        read_scenes();
        return std::move(model_);
    }

private:
    MaterialPtr read_material(const JsonView& index, std::vector<int>& uv_sets) {
        const auto texture = [&](const JsonView& number) {
            const auto [known, is_new] = targets_->textures.try_emplace(number.index_into(file_["textures"]));
            if (is_new) known->second = read_gltf_texture(file_, file_.item("textures", number));
            return known->second;
        };
        const JsonView entry = index ? file_.item("materials", index) : index;
        auto result = std::make_shared<Material>(read_gltf_material(entry, texture, uv_sets));
        result->name = entry["name"].string("");
        if (result->name.empty()) result->name = index ? fmt::format("material_{}", index.count()) : "default";
        if (index) targets_->materials.emplace(index.count(), GltfMaterial{result, uv_sets});
        return result;
    }

    const GltfMaterial& material(const JsonView& index) {
        const auto [known, is_new] =
            materials_.try_emplace(index ? std::int64_t(index.index_into(file_["materials"])) : -1);
        if (is_new) {
            known->second.uv_sets = {0, 1};
            known->second.material = read_material(index, known->second.uv_sets);
        }
        return known->second;
    }

    // The material of a KHR_materials_variants mapping. Adds the TEXCOORD sets that it needs to the mesh's `uv_sets`.
    MaterialPtr variant_material(const JsonView& index, std::vector<int>& uv_sets) {
        const GltfMaterial& shared = material(index);
        if (shared.uv_sets.size() == 2) return shared.material;
        return read_material(index, uv_sets);
    }

    const std::vector<Primitive>& primitives(const JsonView& index) {
        const JsonView entry = file_.item("meshes", index);
        const auto [known, is_new] = meshes_.try_emplace(index.count());
        if (!is_new) return known->second;
        for (const JsonView& primitive : entry["primitives"].items()) {
            GltfMaterial shared = material(primitive["material"]);
            std::map<std::size_t, MaterialPtr> variants;
            for (const JsonView& mapping : primitive["extensions"]["KHR_materials_variants"]["mappings"].items())
                for (const JsonView& variant : mapping["variants"].items())
                    variants[variant.count()] = variant_material(mapping["material"], shared.uv_sets);
            Mesh mesh = read_gltf_primitive(file_, primitive, shared.uv_sets);
            if (mesh.positions.empty()) continue;
            const std::string key = fmt::format("{}/{}/{}", file_.geometry_hash(), index.count(), known->second.size());
            known->second.emplace_back(Primitive{finalize_mesh(std::move(mesh), key), shared.material})
                .variant_materials = std::move(variants);
        }
        return known->second;
    }

    void check_joints(const Node& node, const JsonView& skin) const {
        const std::size_t count = model_.skins[*node.skin].joints.size();
        for (const Primitive& primitive : node.primitives)
            for (const Influences& set : primitive.mesh->influences)
                for (std::size_t i = 0; i < 4 * set.joints.size(); ++i)
                    if (const int k = int(i % 4); set.joints[i / 4][k] >= count && set.weights[i / 4][k] > 0)
                        skin.fail(
                            fmt::format("the mesh uses joint {}, and the skin has {}", set.joints[i / 4][k], count));
    }

    Node read_node(const JsonView& entry) {
        Node node{.name = entry["name"].string(""), .rest = read_rest_pose(entry)};
        for (const JsonView& child : entry["children"].items())
            node.children.push_back(child.index_into(file_["nodes"]));
        if (const JsonView index = entry["extensions"]["KHR_lights_punctual"]["light"]) {
            const JsonView lights = file_["extensions"]["KHR_lights_punctual"]["lights"];
            node.light = read_gltf_light(lights[index.index_into(lights)]);
            targets_->light_nodes.emplace(index.count(), model_.nodes.size());
        }
        if (entry["camera"]) node.camera = entry["camera"].index_into(file_["cameras"]);
        if (!entry["mesh"]) return node;
        node.primitives = primitives(entry["mesh"]);
        if (node.name.empty()) node.name = file_.item("meshes", entry["mesh"])["name"].string("");
        if (node.name.empty()) node.name = fmt::format("node_{}", model_.nodes.size());
        instance_count_ += std::ssize(node.primitives);
        if (instance_count_ > limits::scene_mesh_instances)
            entry.fail(fmt::format("the model places more meshes than the limit of {}", limits::scene_mesh_instances));
        if (!entry["weights"]) node.rest.weights = read_numbers(file_.item("meshes", entry["mesh"])["weights"]);
        read_instances(file_, entry["extensions"]["EXT_mesh_gpu_instancing"]["attributes"], node);
        if (entry["skin"]) {
            node.skin = entry["skin"].index_into(file_["skins"]);
            check_joints(node, entry["skin"]);
        }
        return node;
    }

    // Also rejects cycles: once no node has two parents, any node that no root reaches is on or beneath a cycle.
    std::vector<std::size_t> find_roots() const {
        std::vector<bool> has_parent(model_.nodes.size());
        for (std::size_t i = 0; i < model_.nodes.size(); ++i) {
            for (const std::size_t child : model_.nodes[i].children) {
                if (has_parent[child])
                    file_["nodes"][i]["children"].fail(
                        fmt::format("node {} has two parents, or is part of a cycle", child));
                has_parent[child] = true;
            }
        }
        std::vector<std::size_t> roots;
        for (std::size_t i = 0; i < has_parent.size(); ++i)
            if (!has_parent[i]) roots.push_back(i);
        if (model_.depth_first_order(roots).size() < model_.nodes.size())
            file_["nodes"].fail("the nodes' children form a cycle");
        return roots;
    }

    void read_scenes() {
        const std::vector<std::size_t> roots = find_roots();
        for (const JsonView& entry : file_["scenes"].items()) {
            ModelScene& scene = model_.scenes.emplace_back(ModelScene{.name = entry["name"].string("")});
            std::set<std::size_t> listed;
            for (const JsonView& index : entry["nodes"].items())
                if (listed.insert(index.index_into(file_["nodes"])).second) scene.roots.push_back(index.count());
        }
        if (file_["scene"] && !model_.scenes.empty()) model_.default_scene = file_["scene"].index_into(file_["scenes"]);
        if (model_.scenes.empty()) model_.scenes.push_back({.roots = roots});
    }

    GltfFile file_;
    Model model_;
    std::shared_ptr<PointerTargets> targets_ = std::make_shared<PointerTargets>();
    std::map<std::int64_t, GltfMaterial> materials_;
    std::map<std::int64_t, std::vector<Primitive>> meshes_;
    std::int64_t instance_count_ = 0;
};

}  // namespace

Model import_gltf(const FileData& file, ModelFiles& files) {
    return GltfImporter(file, files).import();
}

}  // namespace tintype
