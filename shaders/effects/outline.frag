#include "effects/common.glsl"

uniform sampler2D u_ids;  // Green is 0 where nothing shows.
uniform mat3 u_world_to_eye;
uniform vec3 u_color;
uniform float u_width;
uniform float u_crease_cosine;

// Depth is judged against the surfaces' own planes, so a floor at a grazing angle gets no lines.
bool is_across_an_edge(vec2 pixel, vec4 own) {
    vec4 other = read(u_normal_depth, pixel);
    vec3 offset = eye_position(pixel, other.w) - eye_position(gl_FragCoord.xy, own.w);
    float pixel_size = u_window.y * mix(1.0, own.w, u_perspective);
    float step_height = min(abs(dot(offset, u_world_to_eye * own.xyz)), abs(dot(offset, u_world_to_eye * other.xyz)));
    vec2 own_id = read(u_ids, gl_FragCoord.xy).rg, other_id = read(u_ids, pixel).rg;
    if (own_id.y == 0.0 || other_id.y == 0.0) return own_id.y != other_id.y;
    return own_id.x != other_id.x || dot(own.xyz, other.xyz) < u_crease_cosine ||
           step_height > 4.0 * pixel_size * max(u_width, 1.0);
}

void main() {
    const int TAPS = 24;
    vec4 own = read(u_normal_depth, gl_FragCoord.xy);
    float across = 0.0;
    for (int i = 0; i < TAPS; ++i) {
        float angle = 2.0 * PI * (i + 0.5) / TAPS;
        across += float(is_across_an_edge(floor(gl_FragCoord.xy + (0.5 * u_width + 0.3) * vec2(cos(angle), sin(angle))) + 0.5, own));
    }
    o_color = mix(read(u_image, gl_FragCoord.xy), vec4(u_color, 1.0), saturate(across / 6.0) * min(0.5 * u_width, 1.0));
}
