#pragma once

#include "base/inputs.hpp"

#include <glm/vec3.hpp>

namespace tintype {

// A .cube file, as Adobe's Cube LUT Specification 1.0 has it, or DaVinci Resolve's form of it.
class CubeTable {
public:
    // Throws bad input with the line.
    explicit CubeTable(const FileData& file);

    glm::vec3 look_up(glm::vec3 color) const;

private:
    int curve_size_ = 0;  // A 1D table comes first, if there are both.
    int cube_size_ = 0;
    glm::vec3 low_{0};
    glm::vec3 high_{1};
    std::vector<glm::vec3> entries_;
};

}  // namespace tintype
