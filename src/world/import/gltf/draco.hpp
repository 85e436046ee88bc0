#pragma once

#include "world/import/gltf/accessor.hpp"

namespace tintype {

struct DracoPrimitive {
    std::vector<std::uint32_t> indices;
    std::map<std::string, Accessor> attributes;
};

// A primitive that has KHR_draco_mesh_compression.
DracoPrimitive decode_draco(GltfFile& file, const JsonView& primitive);

}  // namespace tintype
