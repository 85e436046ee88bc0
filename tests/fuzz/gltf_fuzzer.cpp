#include "fuzz.hpp"
#include "world/import/import.hpp"

void tintype::parse(const std::string& bytes) {
    const Path name = bytes.starts_with("glTF") ? "empty/model.glb" : "empty/model.gltf";
    Inputs inputs;
    ModelFiles files(name, {}, inputs);
    import_model(FileData::of(name, bytes), files);
}
