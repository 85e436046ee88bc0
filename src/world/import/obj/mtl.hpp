#pragma once

#include "world/import/common/model_files.hpp"
#include "world/import/common/phong_material.hpp"

namespace tintype {

// The materials of an OBJ file's MTL libraries. A material's images are read only when it is requested.
class MaterialLibrary {
public:
    explicit MaterialLibrary(ModelFiles& files) : files_(files) {}

    // `names` is what follows "mtllib" at `where`: one name, which may have spaces, or several.
    void add_files(std::string_view names, const FilePosition& where);

    bool empty() const { return files_read_ == 0; }

    // Null when no library has it.
    MaterialPtr material(const std::string& name);

private:
    struct Map {
        OptionalTexture PhongMaterial::*slot;
        Texture texture;
        std::string image;
        FilePosition where;
    };

    struct Entry {
        PhongMaterial phong{};
        std::vector<Map> maps{};
        Path folder{};  // The MTL file's folder, relative to the model's.
        MaterialPtr converted{};
    };

    class Reader;

    void add_file(const std::string& name, const FilePosition& where);
    const FileData& read_image(const Entry& entry, const Map& map);

    ModelFiles& files_;
    std::map<std::string, Entry> entries_;
    int files_read_ = 0;
    std::optional<bool> is_all_clear_;
};

}  // namespace tintype
