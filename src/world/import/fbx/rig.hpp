#pragma once

#include "world/import/fbx/objects.hpp"
#include "world/model/model.hpp"

namespace tintype::fbx {

// The properties that place a node, and that curves may animate.
struct NodeSettings {
    enum Property {
        translation,
        rotation,
        scaling,
        pre_rotation,
        post_rotation,
        rotation_offset,
        rotation_pivot,
        scaling_offset,
        scaling_pivot,
        visibility,
        property_count
    };
    static constexpr std::array<std::string_view, property_count> names{
        "Lcl Translation", "Lcl Rotation",  "Lcl Scaling",   "PreRotation",  "PostRotation",
        "RotationOffset",  "RotationPivot", "ScalingOffset", "ScalingPivot", "Visibility"};

    std::array<glm::dvec3, property_count> values{};
    glm::dquat layered_rotation{1, 0, 0, 0};  // What additive layers turn it by.
    int rotation_order = 0;
    bool has_rotation_space = true;  // Otherwise the order, the pre-rotation and the post-rotation do not apply.

    explicit NodeSettings(const Object& model);
    glm::dquat turn(glm::dvec3 degrees) const;
    NodePose pose() const;
};

// The transform that applies to a node's mesh, and not to its children.
glm::dmat4 geometric_transform(const Object& model);

// What turns the values of FBX properties into the poses of the model's nodes.
struct Rig {
    struct Entry {
        std::size_t node;
        std::optional<std::size_t> visibility_parent{};                          // An entry before this one.
        std::vector<std::pair<std::size_t, std::vector<std::size_t>>> meshes{};  // Each one's node and channels.
    };
    struct Values {
        std::vector<NodeSettings> nodes;  // One for each entry.
        std::vector<double> percents;     // One for each channel.
    };

    std::vector<Entry> entries;
    // A channel is a slider that blends through one or more morph targets. This is the percent at which each has the
    // weight 1.
    std::vector<std::vector<double>> full_at;
    Values rest;

    void apply(const Values& values, std::vector<NodePose>& poses) const;
};

}  // namespace tintype::fbx
