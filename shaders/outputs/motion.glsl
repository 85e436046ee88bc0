// How far the surface moves, which the caller has put in place of the vertices' colours.
out vec4 o_motion;

void write_output(Surface s) {
    if (s.alpha <= 0.0) discard;
    o_motion = vec4(stage_in.color.rgb, 1.0);
}
