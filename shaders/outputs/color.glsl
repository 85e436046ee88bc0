// Forward shading.
#include "lib/color.glsl"
#include "lighting/shade.glsl"
#ifdef TRACED
#include "outputs/traced.glsl"
#endif
#include "outputs/fogged.glsl"

uniform vec3 u_backdrop;  // An estimate of the background's colour, for tinting it.

#ifndef UNLIT
// The share of a surface's light that shadows leave.
vec3 shadow_ratio(Surface s) {
    vec3 shadowed = shade(s, s.position);
    s.terminator_offset = -1.0;
    vec3 open = shade(s, s.position);
    return (shadowed + 1e-6) / (open + 1e-6);
}
#endif

vec3 surface_light(Surface s) {
#if defined(UNLIT) || !(defined(TRIANGLES) || defined(HAS_NORMALS))
    return s.color + s.emissive;
#elif defined(SHADING_VERTEX)
    vec3 light = gl_FrontFacing ? s.color * stage_in.front_diffuse + s.specular * stage_in.front_specular
                                : s.color * stage_in.back_diffuse + s.specular * stage_in.back_specular;
    vec3 ambient = s.ambient * u_ambient_light;
#ifdef SHADOWS
    s.ambient = vec3(0.0);
    light *= shadow_ratio(s);
#endif
    return s.emissive + ambient + light;
#elif defined(SHADING_FLAT)
    return s.emissive + shade(s, stage_in.provoking_position);
#else
    return s.emissive + shade(s, g_lit_position);
#endif
}

void write_output(Surface s) {
#if defined(TRACED) && defined(CATCHES_SHADOWS)
    float shadowed = luminance(shade(s, s.position));
    s.terminator_offset = -1.0;
    s.color = vec3(shadowed, luminance(shade(s, s.position)), 0.0);
    write_surface(s, u_color.a * fog_factor(s.position));
    o_color = vec4(0.0);
#elif defined(TRACED)
    write_surface(s, s.alpha * fog_factor(s.position));
    // A hook's NaN must be reported, as it is where OpenGL does the lighting.
    float probe = dot(s.color + s.normal, vec3(1.0)) + s.metallic + s.roughness;
    write_fogged(vec4(isnan(probe) ? vec3(probe) : surface_light(s), 1.0), s.alpha, s.position);
#elif defined(CATCHES_SHADOWS)
    o_color = vec4(0.0, 0.0, 0.0, (1.0 - luminance(shadow_ratio(s))) * u_color.a * fog_factor(s.position));
#elif defined(REFLECTS_OR_REFRACTS)
    ViewSample sum = ViewSample(surface_light(s), vec3(0.0));
    add_reflection_and_refraction(s, sum);
    // Alpha can only let the background through evenly. What a tint lets through beyond that is added as light.
    float transparency = -max_component(-sum.background);
    write_fogged(vec4(sum.light + (sum.background - transparency) * u_backdrop, 1.0 - transparency), s.alpha, s.position);
#else
    write_fogged(vec4(surface_light(s), 1.0), s.alpha, s.position);
#endif
}
