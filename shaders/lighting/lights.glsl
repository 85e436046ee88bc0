#pragma once
// Directional, point and spot lights, as render/lighting/lights.cpp packs them. One formula serves all three.
#include "lib/math.glsl"

// A CPU driver reads a few lights fastest from uniforms, in a loop that it can unroll.
#ifdef LIGHT_COUNT
uniform vec4 u_lights[max(4 * LIGHT_COUNT, 1)];
#define light_record(i) u_lights[i]
#else
uniform samplerBuffer u_lights;
uniform int u_light_count;
#define light_record(i) texelFetch(u_lights, i)
#define LIGHT_COUNT u_light_count
#endif

struct Incident {
    vec3 to_light;
    vec3 light;
};

// The falloffs are those of KHR_lights_punctual.
Incident incident_light(int index, vec3 position) {
    vec4 place = light_record(4 * index);      // w is 0 for a directional light, and xyz then points to it.
    vec4 color = light_record(4 * index + 1);  // w is 1 / range^2.
    vec4 cone = light_record(4 * index + 2);   // The spot's fade is dot(cone, (to_light, 1)).
    vec3 offset = place.xyz - position * place.w;
    float squared = max(dot(offset, offset), 1e-30);
    vec3 to_light = offset * inversesqrt(squared);
    float fade = saturate(1.0 - square(squared * color.w)) * square(saturate(dot(cone, vec4(to_light, 1.0))));
    return Incident(to_light, color.rgb * (fade / squared));
}
