#version 430
// A level square, 2 m wide and 1.5 m above the floor.
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) writeonly uniform image2D positions;

void main() {
    vec2 at = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(positions) - 1) * 2.0 - 1.0;
    imageStore(positions, ivec2(gl_GlobalInvocationID.xy), vec4(at.x, 1.5, -at.y, 1));
}
