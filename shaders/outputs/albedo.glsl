// For the albedo AOV: the base colour, without light.
out vec4 o_albedo;

void write_output(Surface s) {
    if (s.alpha <= 0.0) discard;
    o_albedo = vec4(s.color, 1.0);
}
