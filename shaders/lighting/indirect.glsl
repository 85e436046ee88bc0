#pragma once
// Indirect light at the surface that is being shaded: the ambient lights and the environment, with their occlusion.
#include "globals.glsl"
#include "lighting/environment.glsl"
#include "materials/surface.glsl"

#ifdef AMBIENT_LIGHT
uniform vec3 u_ambient_light;
#else
const vec3 u_ambient_light = vec3(0.0);
#endif

vec3 ambient_light() { return u_ambient_light * g_receiver.occlusion; }

// The share of the environment's light that this pass adds. Rays or a lightmap may bring it instead.
float environment_share() {
#if defined(TRACED) || (defined(ENVIRONMENT_BAKED) && !defined(TRANSMISSION))
    return 0.0;
#else
    return g_receiver.occlusion;
#endif
}

#ifdef TRACED
vec3 indirect_diffuse(vec3 albedo, vec3 normal) { return vec3(0.0); }
vec3 indirect_specular(vec3 albedo, vec3 direction, float alpha) { return vec3(0.0); }
#else
vec3 indirect_diffuse(vec3 albedo, vec3 normal) { return albedo * environment_diffuse(normal) * environment_share(); }
vec3 indirect_specular(vec3 albedo, vec3 direction, float alpha) { return albedo * environment_specular(direction, alpha) * environment_share(); }
#endif
