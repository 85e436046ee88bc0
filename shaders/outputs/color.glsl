// Forward shading.
#include "lib/color.glsl"
#include "lighting/shade.glsl"
#include "outputs/fogged.glsl"

uniform vec3 u_backdrop;  // What the background is taken to be where it is tinted.

#ifndef UNLIT
// The share of a surface's light that shadows leave.
vec3 unshadowed_share(Surface s) {
    vec3 shadowed = shade(s, s.position);
    s.sag = -1.0;
    vec3 open = shade(s, s.position);
    return (shadowed + 1e-6) / (open + 1e-6);
}
#endif

vec3 surface_light(Surface s) {
#if defined(UNLIT) || !(defined(TRIANGLES) || defined(HAS_NORMALS))
    return s.color + s.emissive;
#elif defined(SHADING_VERTEX)
    vec3 light = gl_FrontFacing ? s.color * previous.front_diffuse + s.specular * previous.front_specular
                                : s.color * previous.back_diffuse + s.specular * previous.back_specular;
    vec3 ambient = s.ambient * u_ambient_light;
#if defined(SHADOWS) || defined(SKY_SHADOWS)
    s.ambient = vec3(0.0);
    light *= unshadowed_share(s);
#endif
    return s.emissive + ambient + light;
#elif defined(SHADING_FLAT)
    return s.emissive + shade(s, previous.corner);
#else
    return s.emissive + shade(s, g_lit_position);
#endif
}

void write_output(Surface s) {
#if defined(CATCHES_SHADOWS)
    o_color = vec4(0.0, 0.0, 0.0, (1.0 - luminance(unshadowed_share(s))) * u_color.a * surface_share(s.position));
#elif defined(SHOWS_OTHER_VIEWS)
    Glimpse sum = Glimpse(surface_light(s), vec3(0.0));
    add_other_views(s, sum);
    // Alpha lets the background through evenly; what a tint lets through beyond that is added as light.
    float hole = -largest(-sum.background);
    write_fogged(vec4(sum.light + (sum.background - hole) * u_backdrop, 1.0 - hole), s.alpha, s.position);
#else
    write_fogged(vec4(surface_light(s), 1.0), s.alpha, s.position);
#endif
}
