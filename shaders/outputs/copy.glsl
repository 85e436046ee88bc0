// For the instance AOV: the copy's index, which surface.vert has written as two digits of base 1024 and a scale.
out vec4 o_copy;

void write_output(Surface s) {
    if (s.alpha <= 0.0) discard;
    o_copy = vec4(dot(round(stage_in.color.rg / stage_in.color.b), vec2(1.0, 1024.0)));
}
