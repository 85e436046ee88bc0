#pragma once
// Depth peeling, from back to front. Depth is reversed: larger is nearer.

uniform sampler2D u_peeled_depth;  // All that is no nearer than this has been drawn.
uniform float u_peeled_slack;      // Just under 1 for the first layer, which may lie on an opaque surface.

void skip_peeled_layers() {
#ifdef PEELING
    if (gl_FragCoord.z <= u_peeled_slack * texelFetch(u_peeled_depth, ivec2(gl_FragCoord.xy), 0).r) discard;
#endif
}
