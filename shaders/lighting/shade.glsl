#pragma once
// The loop over lights, for forward and deferred lighting alike. A lit material's file defines the type Bsdf,
// and make_bsdf(), evaluate_bsdf() and evaluate_indirect_light(). evaluate_bsdf() returns the BSDF times pi and n.l.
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

// The direct light that one light gives, before its shadow.
vec3 evaluate_light(LightSample light_sample, Bsdf bsdf) {
    vec3 light = light_sample.light * evaluate_bsdf(bsdf, light_sample.to_light, light_sample.size) * mix(1.0, environment_share(), light_sample.occluded);
#if defined(RELIEF_SHADOWS) && defined(STAGE_SURFACE)
    light *= relief_visibility(light_sample.to_light);
#endif
    return light;
}

int record_of(vec2 shadow) {
#if defined(ALPHA_BLEND) || defined(REFLECTS_OR_REFRACTS)
    // Shadow masks hold the opaque surface behind this one, so use the maps.
    return int(shadow.y);
#else
    return int(shadow.x);
#endif
}

// The light that a surface reflects to the eye. Directions to the lights and the eye are taken from `lit_at`.
vec3 shade(Surface s, vec3 lit_at) {
    g_receiver = s;
    Bsdf bsdf = make_bsdf(s, direction_to_eye(lit_at));
    vec3 sum = evaluate_indirect_light(bsdf);
    int first_plain = 0;
#if defined(SHADOWS) && defined(STAGE_FRAGMENT)
    first_plain = SHADOWED_COUNT;
    for (int i = 0; i < SHADOWED_COUNT; ++i) {
        LightSample light_sample = sample_listed_light(i, lit_at);
        sum += evaluate_light(light_sample, bsdf) * visibility(record_of(light_sample.shadow), s, light_sample.to_light);
    }
#endif
    for (int i = first_plain; i < LIGHT_COUNT; ++i) sum += evaluate_light(sample_listed_light(i, lit_at), bsdf);
#ifdef LIGHT_GRID
    ivec2 listed = lights_near(lit_at);
    for (int i = listed.x; i < listed.y; ++i) sum += evaluate_light(sample_ranged_light(i, lit_at), bsdf);
#endif
#ifdef AREA_LIGHTS
    for (int i = 0; i < u_area_light_count; ++i) {
        AreaLight area = area_light(i);
        vec3 light = vec3(0.0);
        for (int cell = 0; cell < AREA_LIGHTS * AREA_LIGHTS; ++cell) light += evaluate_light(sample_area_light(area, cell, lit_at), bsdf);
#if defined(SHADOWS) && defined(STAGE_FRAGMENT)
        if (area.shadow.x >= 0.0) light *= visibility(record_of(area.shadow), s, safe_normalize(area.corner + area.edges * vec2(0.5) - lit_at));
#endif
        sum += light;
    }
#endif
    return sum;
}
#endif

#ifdef SHADING_IN_VERTEX_STAGE
// Gouraud, "Continuous Shading of Curved Surfaces", 1971. Diffuse and specular stay apart, so a texture can tint the
// first.
void gouraud_light(vec3 position, vec3 normal, out vec3 diffuse, out vec3 specular) {
    Surface s = default_surface(position, normal);
    s.shininess = u_shininess;
    diffuse = shade(s, position);
    s.color = vec3(0.0);
    s.specular = vec3(1.0);
    specular = shade(s, position);
}
#endif
