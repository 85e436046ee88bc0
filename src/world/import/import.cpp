#include "world/import/import.hpp"

#include "base/text.hpp"
#include "world/import/gltf.hpp"

#include <algorithm>

namespace tintype {

const std::vector<std::string>& model_extensions() {
    static const std::vector<std::string> extensions{".glb", ".gltf"};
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
    return import_gltf(file, files);
}

}  // namespace tintype
