#pragma once

#include "world/import/fbx/objects.hpp"
#include "world/mesh/mesh.hpp"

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

class GeometryReader {
public:
    struct Totals {
        std::size_t meshes = 0;
        std::uint64_t vertices = 0;
    };

    explicit GeometryReader(const Document& document) : document_(document) {}
    const Geometry& read(const Object& object);

private:
    const Document& document_;
    std::unordered_map<const Object*, Geometry> known_;
    Totals totals_;
};

}  // namespace tintype::fbx
