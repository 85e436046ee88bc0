#pragma once

#include "world/import/gltf/file.hpp"
#include "world/model/model.hpp"

namespace tintype {

// There is none if the entry has no image that can be used.
std::optional<ImageTexture> read_gltf_texture(GltfFile& file, const JsonView& entry);

using GltfTextures = std::function<std::optional<ImageTexture>(const JsonView& index)>;

// `entry` may be absent, for glTF's default material. `uv_sets` lists the TEXCOORD attributes that the mesh will keep;
// a texture that needs another adds it.
Material read_gltf_material(const JsonView& entry, const GltfTextures& textures, std::vector<int>& uv_sets);

}  // namespace tintype
