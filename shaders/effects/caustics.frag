// Light that a wavy surface has gathered into lines. Rays that a slope g bends land at x + g(x), so their density is
// 1 / |det(I + dg/dx)|: bright where that map folds.
#include "effects/common.glsl"

uniform mat4 u_eye_to_cells;  // To world space, in units of the net's size.
uniform vec3 u_caustics;      // Strength, time, and the water's level in those units.

float gathered_light(vec2 place, float blur) {
    const int WAVES = 7;
    mat2 spreading = mat2(1.0);
    for (int i = 0; i < WAVES; ++i) {
        vec2 way = vec2(cos(2.39996323 * i), sin(2.39996323 * i));
        float number = 2.0 * PI * (0.55 + 0.11 * i);
        spreading += outerProduct(way, way) * 0.62 * sin(number * dot(way, place) + sqrt(number) * u_caustics.y + 1.7 * i * i);
    }
    float softness = 0.16 + 6.0 * blur;
    return 0.16 * inversesqrt(square(determinant(spreading)) + softness * softness);
}

void main() {
    vec4 surface = read(u_surfaces, gl_FragCoord.xy);
    vec3 place = (u_eye_to_cells * vec4(eye_position(gl_FragCoord.xy, surface.w), 1.0)).xyz;
    float blur = u_window.y * mix(1.0, surface.w, u_perspective) * length(u_eye_to_cells[0].xyz);
    o_color = read(u_image, gl_FragCoord.xy);
    if (surface.w > 0.0 && place.y < u_caustics.z)
        o_color.rgb *= 1.0 + u_caustics.x * saturate(surface.y) * pow(gathered_light(place.xz, blur), 1.5);
}
