#pragma once

#include "scene/camera.hpp"
#include "scene/light.hpp"
#include "scene/material.hpp"
#include "world/mesh/mesh.hpp"

#include <glm/gtc/quaternion.hpp>

#include <map>

namespace tintype {

using MaterialPtr = std::shared_ptr<const Material>;

struct Primitive {
    MeshPtr mesh{};
    MaterialPtr material{};
    std::map<std::size_t, MaterialPtr> variant_materials{};  // By index into the model's variants.
};

glm::dquat from_xyzw(std::span<const double> values);

struct NodePose {
    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
    std::optional<glm::dmat4> matrix{};  // Replaces the three above.
    std::vector<double> weights{};       // Morph target weights.
    bool is_visible = true;              // If not, its descendants are hidden too.

    glm::dmat4 local() const;
};

// How a node takes its parent's scale. FBX calls these RSrs, RrSs and Rrs.
enum class ScaleInheritance {
    full,            // As part of the parent's matrix, which may shear the node.
    along_own_axes,  // It multiplies the node's own scale.
    none,            // It only moves the node.
};

constexpr auto unnamed_part = "mesh";  // The name of a part that its file does not name.

struct Node {
    std::string name{};  // A node without one belongs to the same part as its parent.
    std::vector<std::size_t> children{};
    NodePose rest{};
    std::vector<Primitive> primitives{};
    std::optional<std::size_t> skin{};
    std::vector<glm::dmat4> instances{};
    std::optional<Light> light{};  // In the node's space, shining along -Z.
    std::optional<std::size_t> camera{};
    ScaleInheritance inheritance = ScaleInheritance::full;
    glm::dvec3 instance_steps{0};  // The quantization of the instances' translation, rotation and scale.
};

struct Skin {
    std::vector<std::size_t> joints{};
    std::vector<glm::dmat4> inverse_binds{};
    // If it is set, the skinned mesh is moved by this and then by its node's matrix.
    std::optional<glm::dmat4> model_to_node{};
};

struct Channel {
    enum class Target { translation, rotation, scale, weights };
    enum class Interpolation { step, linear, cubic };

    std::size_t node = 0;
    Target target = Target::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times{};
    // For each time: the value, or for `cubic` the in-tangent, the value and the out-tangent.
    std::vector<float> values{};
    float step = 0;  // The quantization of the values, or 0 for plain floats.

    std::vector<double> sample(double time) const;  // A time outside the keys is clamped to them.
};

struct ModelCamera {
    std::string name{};
    Camera camera{};                 // Only the projection and clip planes are set, and in a snapshot the matrix.
    std::optional<double> aspect{};  // The width of its view over the height.
};

// All that a clip can change. The maps hold only what differs from the model.
struct ModelState {
    std::vector<NodePose> poses{};
    std::map<const Material*, MaterialPtr> materials{};
    std::map<std::size_t, Light> lights{};  // By node.
    std::map<std::size_t, ModelCamera> cameras{};
};

// The part of a clip that only its file's format knows how to evaluate.
struct Animator {
    std::function<void(double time, ModelState& state)> apply{};
    double duration = 0;
    std::size_t bytes = 0;
};

struct AnimationClip {
    std::string name{};
    std::vector<Channel> channels{};
    Animator animator{};

    double duration() const;
};

struct ModelScene {
    std::string name{};
    std::vector<std::size_t> roots{};
};

// A model file's validated contents: every index is in range, and the nodes form trees.
struct Model {
    std::vector<Node> nodes{};
    std::vector<ModelScene> scenes{};
    std::size_t default_scene = 0;
    std::vector<Skin> skins{};
    std::vector<AnimationClip> clips{};
    std::vector<ModelCamera> cameras{};
    std::vector<std::string> variants{};
    std::string generator{};        // The program that wrote a glTF file.
    bool stands_on_z = false;       // Its format declares no up axis, and +Z is the custom.
    bool has_merged_parts = false;  // See ModelAccess::splits_parts.
    Diagnostics warnings{};

    // Returns its index. Without a parent, it becomes a root of the first scene.
    std::size_t add_node(Node node, std::optional<std::size_t> parent = std::nullopt);

    // Visits the material of each primitive, and those of its variants.
    void for_each_material(const auto& visit) const {
        for (const Node& node : nodes) {
            for (const Primitive& primitive : node.primitives) {
                visit(primitive.material);
                for (const auto& [variant, material] : primitive.variant_materials) visit(material);
            }
        }
    }

    // `roots` and their descendants, depth first: parents before children, and siblings in the file's order.
    std::vector<std::size_t> depth_first_order(const std::vector<std::size_t>& roots) const;

    std::size_t bytes() const;
};

}  // namespace tintype
