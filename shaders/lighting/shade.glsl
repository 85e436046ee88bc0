#pragma once
// The one loop over lights. A lit material gives it a Reflector, reflector(), reflect_light() and reflect_surroundings().
#include "globals.glsl"
#include "lighting/lights.glsl"
#include "lighting/indirect.glsl"
#include "view.glsl"

#ifdef SHADING_IN_VERTEX_STAGE
#include "generated/material"
#elif defined(SHADOWS)
#include "shadows/visibility.glsl"
#endif

#ifndef UNLIT

vec3 evaluate_light(LightSample light_sample, Bsdf bsdf) {
    vec3 light = light_sample.light * evaluate_bsdf(bsdf, light_sample.to_light, light_sample.size) * mix(1.0, g_sun_visibility, light_sample.occluded);
#if defined(RELIEF_SHADOWS) && defined(STAGE_SURFACE)
    light *= relief_visibility(light_sample.to_light);
#endif
    return light;
}

// The light that a surface returns to the eye, with directions taken at `lit_at`.
vec3 shade(Surface s, vec3 lit_at) {
    g_receiver = s;
    begin_indirect_light();
    g_sun_visibility = sun_visibility();
    Bsdf bsdf = make_bsdf(s, direction_to_eye(lit_at));
    vec3 sum = evaluate_indirect_light(bsdf);
    sum += take_bounced_light();
    int first_plain = 0;
#if defined(SHADOWS) && defined(STAGE_FRAGMENT)
    first_plain = SHADOWED_COUNT;
    for (int i = 0; i < SHADOWED_COUNT; ++i) {
        LightSample light_sample = sample_listed_light(i, lit_at);
#if defined(ALPHA_BLEND) || defined(REFLECTS_OR_REFRACTS)
        int record = int(light_sample.shadow.y);  // Masks were drawn for the opaque surface behind this one.
#else
        int record = int(light_sample.shadow.x);
#endif
        sum += evaluate_light(light_sample, bsdf) * visibility(record, s, light_sample.to_light);
    }
#endif
    for (int i = first_plain; i < LIGHT_COUNT; ++i) sum += evaluate_light(sample_listed_light(i, lit_at), bsdf);
#ifdef LIGHT_GRID
    ivec2 listed = lights_near(lit_at);
    for (int i = listed.x; i < listed.y; ++i) sum += evaluate_light(sample_ranged_light(i, lit_at), bsdf);
#endif
    return sum;
}
#endif

#ifdef SHADING_IN_VERTEX_STAGE
// Gouraud, "Continuous Shading of Curved Surfaces", 1971. The two parts stay apart, for a texture to multiply one.
void gouraud_light(vec3 position, vec3 normal, out vec3 diffuse, out vec3 specular) {
    Surface s = default_surface(position, normal);
    s.shininess = u_shininess;
    diffuse = shade(s, position);
    s.color = vec3(0.0);
    s.specular = vec3(1.0);
    specular = shade(s, position);
}
#endif
