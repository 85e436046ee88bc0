#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f) writeonly uniform image2D picture;

void main() {
    vec2 p = vec2(gl_GlobalInvocationID.xy) / 256.0;
    float wave = sin(70.0 * distance(p, vec2(0.35, 0.5))) + sin(70.0 * distance(p, vec2(0.65, 0.5)));
    vec3 color = mix(vec3(0.02, 0.1, 0.3), vec3(0.9, 0.7, 0.3), 0.5 + wave / 4.0);
    imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(color, 1));
}
