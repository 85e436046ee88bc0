#include "world/import/import.hpp"

#include "base/text.hpp"
#include "world/import/3mf/three_mf.hpp"
#include "world/import/assimp/assimp.hpp"
#include "world/import/gltf/gltf.hpp"
#include "world/import/obj/obj.hpp"
#include "world/import/ply/ply.hpp"
#include "world/import/stl/stl.hpp"

#include <algorithm>

namespace tintype {

const std::vector<std::string>& model_extensions() {
    static const std::vector<std::string> extensions{".glb", ".gltf", ".obj", ".stl", ".ply", ".fbx", ".dae", ".3mf"};
    return extensions;
}

bool is_model_file(const Path& path) {
    return std::ranges::count(model_extensions(), extension_of(path)) > 0;
}

Model import_model(const FileData& file, ModelFiles& files) {
    if (!is_model_file(file.name))
        throw bad_file(file.name, "not a kind of model that can be read", "use " + join(model_extensions(), ", "));
    if (file.bytes.empty()) throw bad_file(file.name, "the file is empty");
    if (file.bytes.starts_with("version https://git-lfs"))
        throw bad_file(file.name, "this is a Git LFS pointer, not the model", "fetch the model with `git lfs pull`");
    const std::string extension = extension_of(file.name);
    if (extension == ".glb" || extension == ".gltf") return import_gltf(file, files);
    if (extension == ".obj") return import_obj(file, files);
    if (extension == ".stl") return import_stl(file);
    if (extension == ".ply") return import_ply(file, files);
    if (extension == ".3mf") return import_3mf(file);
    return import_with_assimp(file, files);
}

}  // namespace tintype
