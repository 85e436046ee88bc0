#pragma once

#include <glm/glm.hpp>

#include <array>

namespace tintype::gl {

// The state that legacy GLSL reads through gl_ModelViewMatrix, gl_LightSource and the like.
struct FixedFunction {
    struct Light {
        glm::vec4 position{0, 0, 1, 0};  // In eye space, like `spot_direction`.
        glm::vec3 ambient{0};
        glm::vec3 color{0};
        glm::vec3 spot_direction{0, 0, -1};
        float spot_cutoff = 180;
    };

    glm::mat4 model_view{1};
    glm::mat4 projection{1};
    std::array<Light, 8> lights{};
    glm::vec4 ambient{1};
    glm::vec4 diffuse{1};
    glm::vec3 specular{0};
    glm::vec3 emission{0};
    float shininess = 0;
    glm::vec3 fog_color{0};
    float fog_density = 0;
    glm::vec2 fog_range{0, 1e30F};
    bool two_sided_colors = false;
};

void apply_fixed_function(const FixedFunction& state);

}  // namespace tintype::gl
