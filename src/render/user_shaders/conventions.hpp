#pragma once

#include <glm/gtc/matrix_transform.hpp>

namespace tintype {

// How the API that a program was written for differs from OpenGL. Compiling settles them, and the code that feeds and
// draws the program asks only these.
struct Conventions {
    bool is_top_down = false;          // Clip space's y, gl_FragCoord and texture coordinates run down the picture.
    bool has_depth_from_zero = false;  // Clip space's z runs from 0, and not from -1.

    static constexpr Conventions of_vulkan() { return {true, true}; }

    // From OpenGL's clip space to this one. A cube's faces are laid out alike in every API, so they keep their y.
    glm::dmat4 from_opengl(bool is_cube = false) const {
        const double z = has_depth_from_zero ? 0.5 : 1;
        return glm::scale(glm::translate(glm::dmat4(1), {0, 0, 1 - z}), {1, is_top_down && !is_cube ? -1 : 1, z});
    }

    // From this clip space to the (u, v, depth) of a map.
    glm::dmat4 to_map() const {
        const double z = has_depth_from_zero ? 1 : 0.5;
        return glm::scale(glm::translate(glm::dmat4(1), {0.5, 0.5, 1 - z}), {0.5, 0.5, z});
    }
};

}  // namespace tintype
