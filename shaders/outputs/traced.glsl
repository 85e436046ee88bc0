// Writes the surface for the rays that will light it. render/rays/fragments.cpp reads it.

uniform uint u_drawable_number;   // 0 if it takes no light.
uniform vec4 u_relief_lights[4];  // Homogeneous positions.

// The octahedral map of Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014.
uint pack_direction(vec3 d) {
    d /= max(abs(d.x) + abs(d.y) + abs(d.z), 1e-30);
    return packSnorm2x16(d.z >= 0.0 ? d.xy : (1.0 - abs(d.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(d.xy, vec2(0.0))));
}

uint pack_halves(vec2 v) { return packHalf2x16(clamp(v, 0.0, 65504.0)); }

#include "generated/packed_surface"

// `weight` is the share of its light that reaches the eye.
void write_surface(Surface s, float weight) {
#if defined(REFLECTS_OR_REFRACTS) && !defined(METALLIC_ROUGHNESS)
    s.color = g_tint;
#elif defined(ENVIRONMENT_MAPPED) && !defined(OWN_REFLECTION) && !defined(OVERLAY)
    s.color = g_tint;
#endif
#ifdef METALLIC_ROUGHNESS
    vec4 specular = g_dielectric, more = vec4(g_transmission.x, g_iridescence, g_anisotropy.w);
#else
    vec4 specular = vec4(s.specular, s.shininess), more = vec4(s.ambient, 1.0);
#endif
#ifdef BANDS_ENVIRONMENT
    more.a = environment_gain(s.normal);
#endif
    vec4 relief = vec4(1.0);
#ifdef RELIEF_SHADOWS
    for (int i = 0; i < 4; ++i) relief[i] = relief_visibility(safe_normalize(u_relief_lights[i].xyz - g_lit_position * u_relief_lights[i].w));
#endif
    pack_surface_drawable(u_drawable_number);
    pack_surface_depth(dot(s.position - u_eye, u_forward));
    pack_surface_normal(s.normal);
    pack_surface_weight_roughness(vec2(weight, s.roughness));
    pack_surface_color_metallic(vec4(s.color, s.metallic));
    pack_surface_specular(specular);
    pack_surface_more(more);
    pack_surface_clearcoat(g_clearcoat);
    pack_surface_relief(relief);
    pack_surface_sheen(g_sheen);
    pack_surface_clearcoat_normal(g_clearcoat_normal);
    pack_surface_anisotropy_direction(g_anisotropy.xyz);
}
