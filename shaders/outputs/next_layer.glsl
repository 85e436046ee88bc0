// Finds the farthest blended surface that has not been drawn.
#include "outputs/peeling.glsl"

void write_output(Surface s) {
    // A layer has some thickness, so that rounding cannot part surfaces that lie in one plane.
    gl_FragDepth = gl_FragCoord.z * (1.0 + u_depth_rounding) + sign(u_depth_rounding) * fwidth(gl_FragCoord.z) / 64.0;
    skip_peeled_layers();
    if (s.alpha <= 0.0) discard;
}
