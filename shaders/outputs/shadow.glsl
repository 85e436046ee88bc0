// For shadow maps, which keep the depth. Planar shadows keep the share of light that passes.
out vec4 o_color;

#ifdef TRANSMISSION
#define SHADOW_STRENGTH (s.alpha * (1.0 - 0.5 * g_transmission.x))
#else
#define SHADOW_STRENGTH s.alpha
#endif

void write_output(Surface s) {
    o_color = vec4(1.0 - SHADOW_STRENGTH);
#if (defined(ALPHA_BLEND) || defined(TRANSMISSION)) && !defined(PLANAR_SHADOW)
    // Translucency is dithered over 2x2 texels, and the shadow filter weighs those four evenly.
    ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
    if (SHADOW_STRENGTH < (2 * (texel.x ^ texel.y) + texel.y + 0.5) / 4.0) discard;
#endif
}
