#pragma once

#include "base/inputs.hpp"

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace tintype {

// A colour lookup table from a .cube file, by Adobe's Cube LUT Specification 1.0 or in DaVinci Resolve's variant.
class CubeLut {
public:
    // Throws bad input with the line.
    explicit CubeLut(const FileData& file);

    glm::vec3 look_up(glm::vec3 color) const;

private:
    int curve_size_ = 0;  // A 1D table comes first, if there are both.
    int cube_size_ = 0;
    glm::vec3 low_{0};  // The range of the first table's input.
    glm::vec3 high_{1};
    glm::vec2 shaped_range_{0, 1};  // That of a 3D table which follows a 1D one.
    std::vector<glm::vec3> entries_;
};

}  // namespace tintype
