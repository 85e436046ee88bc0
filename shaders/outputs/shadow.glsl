// For shadow maps, which keep the depth. Planar shadows keep the share of light that passes.
out vec4 o_color;

#ifdef TRANSMISSION
#define SHADOW_STRENGTH (s.alpha * (1.0 - 0.5 * g_transmission.x))
#else
#define SHADOW_STRENGTH s.alpha
#endif

void write_output(Surface s) {
#ifdef OUTPUT_BLOCKER
    o_color = vec4(sqrt(max(s.color, 0.0)), gl_FrontFacing ? 1.0 : 0.5);
#else
    o_color = vec4(1.0 - SHADOW_STRENGTH);
#endif
#if (defined(ALPHA_BLEND) || defined(TRANSMISSION)) && !defined(PLANAR_SHADOW)
    // Translucency is dithered over 2x2 texels, and the shadow filter weighs those four evenly.
    ivec2 texel = ivec2(gl_FragCoord.xy) & 1;
    // Each of the sky's maps shifts the threshold, which gives finer steps.
    float shift = fract(0.5 + 0.618034 * u_sample_index);
    if (SHADOW_STRENGTH < (2 * (texel.x ^ texel.y) + texel.y + shift) / 4.0) discard;
#endif
}
