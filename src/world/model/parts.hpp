#pragma once

#include "base/srgb.hpp"
#include "scene/object.hpp"
#include "world/model/model_pose.hpp"

namespace tintype {

// A node of a model's scene, as an object's `parts` leave it.
struct PlacedNode {
    std::size_t index = 0;              // Into the model's nodes.
    std::optional<std::size_t> part{};  // Itself if it has a name, or else its nearest ancestor that has one.
    int depth = 0;                      // The number of ancestors that have names.
    bool is_visible = true;
    bool is_hidden_by_scene = false;
    MaterialPtr material{};  // In place of its own.
};

// The nodes beneath `roots`, depth first. Throws bad input for a pattern that matches no node of the model.
std::vector<PlacedNode> place_nodes(const Model& model, const ModelPose& posed, const std::vector<std::size_t>& roots,
                                    const std::vector<PartPatch>& patches);

// One for each name, in the order of first use. Those of variants are included.
std::vector<MaterialPtr> named_materials(const Model& model);

// Applies an object's `materials` to those of its model.
class MaterialPatcher {
public:
    // Throws bad input for a pattern that matches no material of the model.
    MaterialPatcher(const Model& model, const std::vector<MaterialPatch>& patches, Encoding encoding);

    const MaterialPtr& patched(const MaterialPtr& own);

private:
    const std::vector<MaterialPatch>& patches_;
    Encoding encoding_;
    std::map<std::string, std::vector<std::size_t>> matches_;  // The patches for each material's name.
    std::map<MaterialPtr, MaterialPtr> results_;
};

}  // namespace tintype
