#pragma once

#include "scene/object.hpp"
#include "world/model/model.hpp"

namespace tintype {

// What `tintype info` says of a model's default scene, and what `tintype compare` looks at besides pictures.
struct ModelFacts {
    struct Part {
        std::string name;
        int depth = 0;
        bool is_visible = true;
        std::int64_t triangles = 0;  // Without its children's.
        std::vector<std::string> materials{};
    };
    struct Image {
        std::string name;
        glm::ivec2 size;
        FileData file;
        std::vector<std::string> uses{};  // As "material/key".
    };
    struct Clip {
        std::string name;
        double seconds;
    };

    std::int64_t triangles = 0;  // These two count every copy that is drawn.
    std::int64_t vertices = 0;
    glm::dmat4 upright{1};  // From the file's space to that of `bounds`.
    Bounds bounds{};
    std::vector<Part> parts{};  // Depth first.
    std::vector<MaterialPtr> materials{};
    std::vector<Image> textures{};
    std::vector<Clip> clips{};
    std::vector<std::string> cameras{};
    std::vector<std::string> variants{};
};

// The model is posed at the start of `clip`, or at rest without one. Throws bad input for a damaged image.
ModelFacts facts_of(const Model& model, const Path& file, UpAxis up_axis, const AnimationClip* clip);

// The values that users see of a material, by their keys in a scene.
Json material_record(const Material& material);

Json to_json(const ModelFacts& facts);

// "2.19 × 0.788 × 1.02 m".
std::string size_text(const Bounds& bounds);

}  // namespace tintype
