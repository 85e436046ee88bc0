#include "gl/fixed_function.hpp"

#include <glad/gl.h>

namespace tintype::gl {

void apply_fixed_function(const FixedFunction& state) {
    const auto opaque = [](glm::vec3 color) { return std::array{color.r, color.g, color.b, 1.0F}; };
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(&state.projection[0].x);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();  // OpenGL transforms lights by the model-view matrix, but these are already in eye space.
    for (GLenum i = 0; i < state.lights.size(); ++i) {
        const FixedFunction::Light& light = state.lights.at(i);
        const GLenum name = GL_LIGHT0 + i;
        glLightfv(name, GL_POSITION, &light.position.x);
        glLightfv(name, GL_AMBIENT, opaque(light.ambient).data());
        glLightfv(name, GL_DIFFUSE, opaque(light.color).data());
        glLightfv(name, GL_SPECULAR, opaque(light.color).data());
        glLightfv(name, GL_SPOT_DIRECTION, &light.spot_direction.x);
        glLightf(name, GL_SPOT_CUTOFF, light.spot_cutoff);
        glLightf(name, GL_CONSTANT_ATTENUATION, 1 - light.position.w);
        glLightf(name, GL_QUADRATIC_ATTENUATION, light.position.w);
    }
    glLoadMatrixf(&state.model_view[0].x);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, opaque(glm::vec3(0)).data());

    glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT, &state.ambient.r);
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, &state.diffuse.r);
    glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, opaque(state.specular).data());
    glMaterialfv(GL_FRONT_AND_BACK, GL_EMISSION, opaque(state.emission).data());
    glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, state.shininess);

    glFogfv(GL_FOG_COLOR, opaque(state.fog_color).data());
    glFogf(GL_FOG_DENSITY, state.fog_density);
    glFogf(GL_FOG_START, state.fog_range.x);
    glFogf(GL_FOG_END, state.fog_range.y);
}

}  // namespace tintype::gl
