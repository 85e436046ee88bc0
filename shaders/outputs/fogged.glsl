#pragma once
// The one place where fog is applied.
#include "lib/fog.glsl"
#include "view.glsl"

#ifdef FRAGMENT_LIST
#include "outputs/fragment_list.glsl"
#endif

uniform vec3 u_fog_color;
uniform vec2 u_fog;  // The density, or the start and the end.

layout(location = 0, index = 0) out vec4 o_color;
#ifdef DUAL_SOURCE_BLEND
layout(location = 0, index = 1) out vec4 o_coverage;
#endif

float fog_factor(vec3 position) {
#ifdef FOG_RADIAL
    float d = distance(position, u_eye);
#else
    float d = max(dot(position - u_eye, u_forward), 0.0);
#endif
#if defined(FOG_IN_REFLECTION)
    return 1.0;
#elif defined(FOG_LINEAR)
    return linear_fog(d, u_fog.x, u_fog.y);
#elif defined(FOG_EXP)
    return exp_fog(d, u_fog.x);
#elif defined(FOG_EXP2)
    return exp2_fog(d, u_fog.x);
#else
    return 1.0;
#endif
}

// Fog without a colour fades the surface into the background, which is composited later. The surface still hides other
// surfaces by its own alpha.
void write_fogged(vec4 light, float alpha, vec3 position) {
    float f = fog_factor(position);
#ifdef FOG_TO_BACKGROUND
    o_color = light * (f * alpha);
#else
    o_color = (light * f + vec4(u_fog_color, 1.0) * (1.0 - f)) * alpha;
#endif
#ifdef DUAL_SOURCE_BLEND
    o_coverage = vec4(alpha);
#endif
#ifdef FRAGMENT_LIST
    append_fragment(o_color, alpha);
#endif
}
