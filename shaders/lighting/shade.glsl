#pragma once
// The one loop over lights. A lit material gives it a Reflector, reflector(), reflect_light() and reflect_surroundings().
#include "lighting/lights.glsl"
#include "materials/surface.glsl"
#include "view.glsl"

#ifdef SHADING_IN_VERTEX_STAGE
#include "generated/material"
#endif

#ifndef UNLIT
// The light that a surface returns to the eye, with directions taken at `lit_at`.
vec3 shade(Surface s, vec3 lit_at) {
    Reflector r = reflector(s, direction_to_eye(lit_at));
    vec3 sum = reflect_surroundings(r);
    for (int i = 0; i < LIGHT_COUNT; ++i) {
        Incident incident = incident_light(i, lit_at);
        sum += incident.light * reflect_light(r, incident.to_light);
    }
    return sum;
}
#endif

#ifdef SHADING_VERTEX
// Gouraud, "Continuous Shading of Curved Surfaces", 1971. The two parts stay apart, for a texture to multiply one.
void gouraud_light(vec3 position, vec3 normal, out vec3 diffuse, out vec3 specular) {
    Surface s = plain_surface(position, normal);
    s.shininess = u_shininess;
    diffuse = shade(s, position);
    s.color = vec3(0.0);
    s.specular = vec3(1.0);
    specular = shade(s, position);
}
#endif
