#pragma once
// Depth peeling, from back to front.

uniform sampler2D u_peeled_depth;  // All that is no nearer than this has been drawn.
uniform float u_peeled_slack;      // Not quite 1 for the first layer, which may lie on an opaque surface.
uniform float u_depth_rounding;    // As a share of the depth. It is positive where larger is nearer.

void skip_peeled_layers() {
#ifdef PEELING
    float peeled = u_peeled_slack * texelFetch(u_peeled_depth, ivec2(gl_FragCoord.xy), 0).r;
    if (u_depth_rounding > 0.0 ? gl_FragCoord.z <= peeled : gl_FragCoord.z >= peeled) discard;
#endif
}
