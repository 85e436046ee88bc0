// Where each texel of a lightmap lies, for the rays that will light it.
uniform uint u_drawable_number;

layout(location = 0) out vec4 o_position;
layout(location = 1) out vec4 o_normal;
layout(location = 2) out vec4 o_face;

void write_output(Surface s) {
    o_position = vec4(s.position, u_drawable_number);
    o_normal = vec4(s.normal, 0.0);
    o_face = vec4(s.face_normal, 0.0);
}
