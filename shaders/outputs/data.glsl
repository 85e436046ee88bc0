// For AOVs: the normal, and the instance's number.
uniform float u_instance_number;

out vec4 o_data;

void write_output(Surface s) {
    if (s.alpha <= 0.0) discard;
    o_data = vec4(s.normal, u_instance_number);
}
