#pragma once

const float PI = 3.14159265359;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float square(float x) { return x * x; }
float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }

// normalize(), but a zero vector stays zero.
vec3 safe_normalize(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

vec4 premultiplied(vec4 color) { return vec4(color.rgb * color.a, color.a); }
vec4 unpremultiplied(vec4 color) { return vec4(color.rgb / max(color.a, 1e-8), color.a); }

// Some unit vector at right angles to the unit vector `n`.
vec3 perpendicular(vec3 n) { return normalize(abs(n.y) < 0.9 ? vec3(n.z, 0.0, -n.x) : vec3(n.y, -n.x, 0.0)); }
