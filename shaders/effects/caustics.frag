// Caustics under a wavy surface. Rays that a slope g bends land at x + g(x), so their density is 1 / |det(I + dg/dx)|,
// which is bright where that map folds.
#include "effects/common.glsl"

uniform mat4 u_eye_to_cells;  // To world space, in units of the pattern's size.
uniform vec3 u_caustics;      // Strength, time, and the water's level in those units.

float caustic_intensity(vec2 position, float blur) {
    const int WAVES = 7;
    mat2 spreading = mat2(1.0);
    for (int i = 0; i < WAVES; ++i) {
        vec2 direction = vec2(cos(2.39996323 * i), sin(2.39996323 * i));
        float number = 2.0 * PI * (0.55 + 0.11 * i);
        spreading += outerProduct(direction, direction) * 0.62 * sin(number * dot(direction, position) + sqrt(number) * u_caustics.y + 1.7 * i * i);
    }
    float softness = 0.16 + 6.0 * blur;
    return 0.16 * inversesqrt(square(determinant(spreading)) + softness * softness);
}

void main() {
    vec4 surface = read(u_normal_depth, gl_FragCoord.xy);
    vec3 position = (u_eye_to_cells * vec4(eye_position(gl_FragCoord.xy, surface.w), 1.0)).xyz;
    float blur = u_window.y * mix(1.0, surface.w, u_perspective) * length(u_eye_to_cells[0].xyz);
    o_color = read(u_image, gl_FragCoord.xy);
    if (surface.w > 0.0 && position.y < u_caustics.z)
        o_color.rgb *= 1.0 + u_caustics.x * saturate(surface.y) * pow(caustic_intensity(position.xz, blur), 1.5);
}
