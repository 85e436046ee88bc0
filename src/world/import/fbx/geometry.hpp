#pragma once

#include "world/import/common/import_helpers.hpp"
#include "world/import/fbx/objects.hpp"

namespace tintype::fbx {

// A mesh or a line of the file, with its deformers. Nodes may share it.
struct Geometry {
    struct Part {
        std::size_t material;  // Among those of the node.
        MeshPtr mesh;
    };
    struct Bone {
        const Object* node;  // Null if the skeleton was not exported.
        glm::dmat4 inverse_bind;
    };
    struct BlendChannel {
        const Object* object;
        std::vector<double> full_at;  // See Rig.
    };

    std::vector<Part> parts;
    std::vector<std::string> uv_names;
    std::vector<Bone> bones;                    // One more joint, after these, stands for the mesh's own node.
    std::optional<glm::dmat4> node_at_binding;  // The matrix of that node, in the file's space.
    std::vector<BlendChannel> channels;
};

Geometry read_geometry(const Document& document, const Object& object, ModelTally& tally);

}  // namespace tintype::fbx
