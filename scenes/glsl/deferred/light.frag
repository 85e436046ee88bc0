#version 330
// Blinn-Phong light from the G-buffer. Light 0 is the moon, which casts the shadows, and the others are lamps.
in vec2 uv;
uniform sampler2D positions, normals, paints;
uniform sampler2DShadow shadow_map;
uniform int u_light_count;
uniform vec4 u_light_position[8];
uniform vec3 u_light_color[8], u_camera_position, u_ambient_light;
uniform mat4 u_shadow_matrix;
out vec3 radiance;

void main() {
    vec3 position = texture(positions, uv).xyz, normal = texture(normals, uv).xyz;
    vec4 paint = texture(paints, uv);
    radiance = paint.rgb * (u_ambient_light + paint.a);
    if (normal == vec3(0)) return;

    vec3 to_eye = normalize(u_camera_position - position);
    float moonlit = texture(shadow_map, (u_shadow_matrix * vec4(position + 0.02 * normal, 1)).xyz);
    for (int i = 0; i < u_light_count; ++i) {
        vec3 to_light = u_light_position[i].xyz - position * u_light_position[i].w;
        float strength = i == 0 ? moonlit : 1.0 / dot(to_light, to_light);
        to_light = normalize(to_light);
        float highlight = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 80.0);
        radiance += u_light_color[i] * strength * max(dot(normal, to_light), 0.0) * (paint.rgb + highlight);
    }
}
