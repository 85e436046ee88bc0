#pragma once

#include "world/import/common/model_files.hpp"
#include "world/import/fbx/objects.hpp"
#include "world/model/model.hpp"

namespace tintype::fbx {

// Reads Phong and Lambert materials, and the physical ones of Maya, 3ds Max and Blender.
class MaterialReader {
public:
    MaterialReader(const Document& document, const Objects& objects, ModelFiles& files);

    // A texture names its set of coordinates, so the result depends on the mesh.
    MaterialPtr read(const Object& material, const std::vector<std::string>& uv_names);

private:
    class Converter;

    std::optional<FileData> image(const Object& texture);

    const Document& document_;
    ModelFiles& files_;
    bool is_from_blender_;
    std::map<std::string_view, const Record*> embedded_;  // By file name, since only one of its uses holds the bytes.
    std::map<const Record*, FileData> decoded_;
    std::map<std::pair<const Object*, std::vector<std::string>>, MaterialPtr> known_;
};

}  // namespace tintype::fbx
