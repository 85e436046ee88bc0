#pragma once
// Image-based lighting, without shadows. If the environment has a sun, that has been extracted as a directional light.
#include "lib/equirect.glsl"

uniform vec3 u_sun_light;
uniform vec3 u_sun_direction;
uniform float u_sun_radius;  // Radians.
uniform vec3 u_environment_scale;
#ifdef ENVIRONMENT_TURNS
uniform mat3 u_world_to_environment;
#else
const mat3 u_world_to_environment = mat3(1.0);
#endif

#ifdef ENVIRONMENT_MAP
uniform sampler2D u_environment;  // The atlas of world/environment/prefilter.hpp.
const vec3 LEVELS = vec3(ENVIRONMENT_LEVELS);

vec3 environment_level(vec2 uv, float level) {
    float halvings = min(level, LEVELS.y);
    float height = LEVELS.x * intBitsToFloat((127 - int(halvings)) << 23);
    float rows_above = 2.0 * (LEVELS.x - height) + (level - halvings) * height + 2.0 * level;
    vec2 texel = uv * vec2(2.0 * height, height) + vec2(1.0, rows_above + 1.0);
    return textureLod(u_environment, texel * (1.0 / vec2(ENVIRONMENT_SIZE)), 0.0).rgb;
}

// The prefiltered radiance over a GGX lobe.
vec3 environment_specular(vec3 direction, float alpha) {
    vec2 uv = equirect_uv(u_world_to_environment * direction);
    float level = clamp(LEVELS.z + log2(alpha), 0.0, LEVELS.z);
    float sharper = min(floor(level), LEVELS.z - 1.0);
    return u_environment_scale * mix(environment_level(uv, sharper), environment_level(uv, sharper + 1.0), level - sharper);
}

// The irradiance over pi, which is what a white Lambertian surface reflects.
vec3 environment_diffuse(vec3 normal) {
    return u_environment_scale * environment_level(equirect_uv(u_world_to_environment * normal), LEVELS.z);
}
#else
vec3 environment_specular(vec3 direction, float alpha) { return u_environment_scale; }
vec3 environment_diffuse(vec3 normal) { return u_environment_scale; }
#endif

// The environment with its sun, for environment mapping, which lights do not reach.
vec3 environment_with_sun(vec3 direction, float alpha) {
    float disc = 1.0 - smoothstep(0.8, 1.2, distance(direction, u_sun_direction) / u_sun_radius);
    return environment_specular(direction, alpha) + u_sun_light * disc / square(u_sun_radius);
}
