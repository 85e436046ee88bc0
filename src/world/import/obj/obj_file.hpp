#pragma once

#include "world/import/obj/mtl.hpp"

namespace tintype {

constexpr std::uint32_t obj_no_index = ~0U;

struct ObjCorner {
    std::uint32_t point = obj_no_index;
    std::uint32_t uv = obj_no_index;
    std::uint32_t normal = obj_no_index;

    bool operator==(const ObjCorner&) const = default;
};

// The names that "o" and "g" gave last. Either may be empty.
struct ObjPart {
    std::string object{};
    std::string group{};

    auto operator<=>(const ObjPart&) const = default;
};

// The faces, lines or points of one material, and of one part if parts are kept apart.
struct ObjBatch {
    struct Element {
        std::uint32_t end;        // Where the element ends in `corners`.
        std::uint32_t smoothing;  // The smoothing group; 0 is flat.
    };

    std::string material;
    Topology topology;
    int line;  // The line of its "usemtl" statement.
    ObjPart part{};
    std::vector<ObjCorner> corners{};
    std::vector<Element> elements{};
};

// A parsed OBJ file. Every index is in range.
struct ObjContents {
    std::vector<glm::dvec3> points;
    std::vector<glm::vec4> colors;  // Empty, or one for each point.
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::vector<ObjBatch> batches;
    bool names_parts = false;
    Diagnostics warnings;
};

// Adds the material libraries that the file names to `library`.
ObjContents parse_obj(const FileData& file, MaterialLibrary& library, bool splits_parts);

}  // namespace tintype
