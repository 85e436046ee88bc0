#pragma once
#include "lib/math.glsl"

// atan(y, x) / pi, within 4e-6 (Abramowitz and Stegun, 4.4.49). Drivers' own atan and acos are coarser, and differ.
float half_turns(float y, float x) {
    vec2 a = abs(vec2(x, y));
    float t = min(a.x, a.y) / max(max(a.x, a.y), 1e-30);
    float s = t * t;
    float angle = t * (0.9998660 + s * (-0.3302995 + s * (0.1801410 + s * (-0.0851330 + s * 0.0208351)))) / PI;
    angle = a.y > a.x ? 0.5 - angle : angle;
    angle = x < 0.0 ? 1.0 - angle : angle;
    return y < 0.0 ? -angle : angle;
}

// From (0, 0) at the image's top left.
vec2 equirect_uv(vec3 direction) {
    return vec2(0.5 + 0.5 * half_turns(direction.z, direction.x), half_turns(length(direction.xz), direction.y));
}
