// How far the surface moves while the shutter is open, in world space.
out vec4 o_motion;

void write_output(Surface s) {
    if (s.alpha <= 0.0) discard;
    o_motion = vec4(stage_in.motion, 1.0);
}
