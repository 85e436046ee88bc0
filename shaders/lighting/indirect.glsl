#pragma once
// Indirect light at the surface that is being shaded: the ambient lights and the environment, with their occlusion.
#include "globals.glsl"
#include "lighting/environment.glsl"
#include "materials/surface.glsl"

uniform vec3 u_ambient_light;

vec3 ambient_light() { return u_ambient_light * g_receiver.occlusion; }

#if defined(SKY_SHADOWS) && defined(STAGE_FRAGMENT)
#include "shadows/sky.glsl"
#else
void begin_indirect_light() {}
float sun_visibility() { return g_receiver.occlusion; }
vec3 indirect_diffuse(vec3 albedo, vec3 normal) { return albedo * environment_diffuse(normal) * g_receiver.occlusion; }
vec3 indirect_specular(vec3 albedo, vec3 direction, float alpha) { return albedo * environment_specular(direction, alpha) * g_receiver.occlusion; }
vec3 take_bounced_light() { return vec3(0.0); }
#endif
