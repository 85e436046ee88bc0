#include "world/import/import.hpp"

#include "base/text.hpp"
#include "world/import/3mf/three_mf.hpp"
#include "world/import/assimp/assimp.hpp"
#include "world/import/fbx/fbx.hpp"
#include "world/import/gltf/gltf.hpp"
#include "world/import/obj/obj.hpp"
#include "world/import/off/off.hpp"
#include "world/import/ply/ply.hpp"
#include "world/import/stl/stl.hpp"

#include <algorithm>

namespace tintype {
namespace {

// The archive's files of the format that holds the most. macOS adds hidden files with the same extensions.
std::vector<std::string> best_models_in(const ZipArchive& archive) {
    std::vector<std::string> names = archive.names(), found;
    std::erase_if(names, [](const std::string& name) {
        return name.starts_with("__MACOSX/") || Path(name).filename().string().starts_with('.');
    });
    for (const std::string& extension : model_extensions())
        if (found.empty())
            std::ranges::copy_if(names, std::back_inserter(found),
                                 [&](const std::string& name) { return extension_of(name) == extension; });
    return found;
}

// Sites wrap the archive that was uploaded in one of their own, so one more level is opened.
Model import_archive(FileData file, ModelFiles& files) {
    for (int depth = 0; extension_of(file.name) == ".zip"; ++depth) {
        if (depth == 2) throw bad_file(file.name, "archives are nested past the limit of 2");
        const auto archive = std::make_shared<ZipArchive>(file);
        std::vector<std::string> models = best_models_in(*archive);
        if (models.empty())
            throw bad_file(file.name, "the archive holds no model that can be read",
                           "it needs one of " + join(model_extensions(), ", "));
        if (const std::size_t count = models.size(); count > 1) {
            models.resize(std::min<std::size_t>(count, 5));
            std::ranges::transform(models, models.begin(), in_quotes);
            throw bad_file(file.name,
                           "the archive holds " + counted(std::int64_t(count), "model") + ": " + join(models, ", ") +
                               (count > 5 ? " and more" : ""),
                           "unpack it, and name the one that you want");
        }
        files.add_archive(file.name, archive);
        file = files.read_model_in_archive(file.name + '/' + models[0]);
    }
    return import_model(file, files);
}

}  // namespace

const std::vector<std::string>& model_extensions() {
    static const std::vector<std::string> extensions{".glb", ".gltf", ".fbx", ".obj", ".dae", ".3mf",
                                                     ".3ds", ".ply",  ".off", ".stl", ".zip"};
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
    if (extension == ".stl") return import_stl(file, files.splits_parts());
    if (extension == ".ply") return import_ply(file, files);
    if (extension == ".3mf") return import_3mf(file, files.splits_parts());
    if (extension == ".fbx") return import_fbx(file, files);
    if (extension == ".off") return import_off(file);
    if (extension == ".zip") return import_archive(file, files);
    return import_with_assimp(file, files);
}

}  // namespace tintype
