#include "world/import/fbx/fbx.hpp"

#include "base/vectors.hpp"
#include "world/import/common/import_helpers.hpp"
#include "world/import/common/phong_material.hpp"
#include "world/import/fbx/animation.hpp"
#include "world/import/fbx/geometry.hpp"
#include "world/import/fbx/material.hpp"

#include <algorithm>

namespace tintype::fbx {
namespace {

// Converts to metres and +Y up.
glm::dmat4 root_transform(const Object& settings) {
    glm::dmat3 axes(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const double axis = settings.number(name).value_or(row);
        if (axis >= 0 && axis < 3) axes[int(axis)][row] = settings.number(name + "Sign").value_or(1) < 0 ? -1 : 1;
        ++row;
    }
    const double centimetres = settings.number("UnitScaleFactor").value_or(1);
    return glm::dmat4((glm::determinant(axes) == 0 ? glm::dmat3(1) : axes) * (centimetres > 0 ? centimetres / 100 : 1));
}

// Unlike "Visibility", these hide only the node's own mesh. A display layer is a collection.
bool is_shown(const Object& model) {
    return model.number("Show") != 0 && std::ranges::none_of(model.parents, [](const Object::Link& link) {
               return link.object->is("CollectionExclusive") && link.object->number("Show") == 0;
           });
}

class Importer {
public:
    Importer(const FileData& file, ModelFiles& files)
        : document_(file), objects_(document_), materials_(document_, objects_, files) {}

    Model import() {
        model_.add_node({.rest = {.matrix = root_transform(objects_.settings())}});
        add_children(objects_.root(), std::nullopt);
        for (std::size_t entry = 0; entry < sources_.size(); ++entry) add_children(*sources_[entry].object, entry);
        for (std::size_t entry = 0; entry < sources_.size(); ++entry)
            if (sources_[entry].is_drawn && is_shown(*sources_[entry].object)) add_meshes(entry);
        if (has_surfaces_ && tally_.instances == 0)
            throw bad_file(document_.file.name, "the model holds only NURBS or patches, which are not supported",
                           "export it as polygons");
        if (tally_.instances == 0) document_.fail("the model has nothing to draw");
        if (has_surfaces_)
            model_.warnings.push_back(warning_at({document_.file.name}, "the model's NURBS and patches are not drawn",
                                                 "export them as polygons"));
        if (std::ranges::any_of(objects_.all(),
                                [](const Object* object) { return object->is("Deformer", "VertexCacheDeformer"); }))
            model_.warnings.push_back(warning_at({document_.file.name},
                                                 "vertex caches are not supported, so their meshes stand still",
                                                 "export their motion as a skin or as blend shapes"));

        auto poses = vector_of(model_.nodes, &Node::rest);
        rig_->apply(rig_->rest, poses);
        for (std::size_t i = 0; i < poses.size(); ++i) model_.nodes[i].rest = std::move(poses[i]);
        model_.clips = read_clips(document_, objects_, rig_, indices_);
        return std::move(model_);
    }

private:
    struct Source {
        const Object* object;
        bool is_drawn;
    };

    // The children of a LOD group are its levels, and only the first, which is the finest, is drawn.
    void add_children(const Object& parent, std::optional<std::size_t> entry) {
        const bool has_levels =
            parent.is("Model", "LodGroup") || !parent.children_of_type("NodeAttribute", "LodGroup").empty();
        bool is_drawn = !entry || sources_[*entry].is_drawn;
        for (const Object* child : parent.children_of_type("Model")) {
            if (!indices_.try_emplace(child, sources_.size()).second) continue;
            const std::optional<double> type = child->number("InheritType");
            const std::size_t node = model_.add_node({.name = child->name(),
                                                      .inheritance = type == 0   ? ScaleInheritance::along_own_axes
                                                                     : type == 2 ? ScaleInheritance::none
                                                                                 : ScaleInheritance::full},
                                                     entry ? rig_->entries[*entry].node : 0);
            sources_.push_back({child, is_drawn});
            rig_->entries.push_back({node, child->number("Visibility Inheritance") != 0 ? entry : std::nullopt});
            NodeSettings& settings = rig_->rest.nodes.emplace_back(*child);
            // Maya hides the levels that its camera did not show at the time.
            if (has_levels) settings.values[NodeSettings::visibility] = glm::dvec3(1);
            is_drawn = is_drawn && !has_levels;
        }
    }

    void add_meshes(std::size_t entry) {
        const Object& source = *sources_[entry].object;
        const std::vector<const Object*> materials = source.children_of_type("Material");
        for (const Object* object : source.children_of_type("Geometry")) {
            if (!object->is("Geometry", "Mesh") && !object->is("Geometry", "Line")) {
                has_surfaces_ =
                    has_surfaces_ || !object->is("Geometry", "NurbsCurve");  // Curves are mostly a rig's handles.
                continue;
            }
            if (!geometries_.contains(object)) geometries_[object] = read_geometry(document_, *object, tally_);
            const Geometry& geometry = geometries_[object];
            if (geometry.parts.empty()) continue;
            Node node{.rest = {.matrix = geometric_transform(source)}};
            for (const auto& [slot, mesh] : geometry.parts)
                node.primitives.push_back({mesh, slot < materials.size()
                                                     ? materials_.read(*materials[slot], geometry.uv_names)
                                                     : default_material(*mesh)});
            tally_.add_instances(node.primitives.size() + geometry.bones.size() + geometry.channels.size());
            if (!geometry.bones.empty())
                node.skin =
                    add_skin(geometry, rig_->entries[entry].node, *node.rest.matrix, moves_its_skin(source, *object));
            const std::size_t index = model_.add_node(std::move(node), rig_->entries[entry].node);
            rig_->entries[entry].meshes.emplace_back(index, add_channels(geometry));
        }
    }

    // Skinned vertices follow their bones alone, except that Maya moves them with their node too. Within a group,
    // riggers turn that off by a setting that FBX does not hold.
    bool moves_its_skin(const Object& model, const Object& geometry) const {
        const Object info{&document_["FBXHeaderExtension"]["SceneInfo"]};
        const auto is_model = [](const Object::Link& link) { return link.object->is("Model"); };
        return info.text("LastSaved|ApplicationName").starts_with("Maya") &&
               (std::ranges::none_of(model.parents, is_model) || std::ranges::count_if(geometry.parents, is_model) > 1);
    }

    std::size_t add_skin(const Geometry& geometry, std::size_t node, const glm::dmat4& geometric,
                         bool moves_with_node) {
        Skin& skin = model_.skins.emplace_back();
        std::pair without_bone(node, geometric);
        if (const glm::dmat4 bound = geometry.node_at_binding.value_or(glm::dmat4(0)) * geometric;
            moves_with_node && glm::determinant(bound) != 0) {
            skin.model_to_node = glm::inverse(model_.nodes[0].rest.local() * bound);
            without_bone = {0, bound};
        }
        const auto add_joint = [&](const std::pair<std::size_t, glm::dmat4>& joint) {
            skin.joints.push_back(joint.first);
            skin.inverse_binds.push_back(joint.second);
        };
        for (const auto& [bone, inverse_bind] : geometry.bones)
            add_joint(indices_.contains(bone)
                          ? std::pair(rig_->entries[indices_.at(bone)].node, inverse_bind * geometric)
                          : without_bone);
        add_joint(without_bone);
        return model_.skins.size() - 1;
    }

    std::vector<std::size_t> add_channels(const Geometry& geometry) {
        std::vector<std::size_t> channels;
        for (const auto& [object, full_at] : geometry.channels) {
            const auto [known, is_new] = indices_.try_emplace(object, rig_->full_at.size());
            channels.push_back(known->second);
            if (!is_new) continue;
            rig_->full_at.push_back(full_at);
            const double percent = object->number("DeformPercent").value_or((*object)["DeformPercent"].at(0).number);
            rig_->rest.percents.push_back(std::isfinite(percent) ? percent : 0);
        }
        return channels;
    }

    Document document_;
    Objects objects_;
    std::unordered_map<const Object*, Geometry> geometries_;
    MaterialReader materials_;
    Model model_;
    std::shared_ptr<Rig> rig_ = std::make_shared<Rig>();
    std::vector<Source> sources_;  // One for each entry of the rig.
    RigIndices indices_;
    ModelTally tally_{document_.file};
    bool has_surfaces_ = false;
};

}  // namespace
}  // namespace tintype::fbx

namespace tintype {

Model import_fbx(const FileData& file, ModelFiles& files) {
    return fbx::Importer(file, files).import();
}

}  // namespace tintype
