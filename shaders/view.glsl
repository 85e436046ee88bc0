#pragma once
#include "lib/math.glsl"

// Positions are in render space: world space less u_origin, so that floats keep their detail far from (0, 0, 0).
uniform vec3 u_origin;
uniform mat4 u_render_to_clip;
uniform mat4 u_window_to_render;  // From (gl_FragCoord.xy, depth, 1).
uniform vec3 u_eye;
uniform vec3 u_forward;
uniform float u_perspective;  // 1, or 0 for an orthographic view.
uniform vec2 u_jitter;        // This sample's place in its pixel, in pixels from the centre.
uniform float u_sample_width; // The share of a pixel's width that one sample stands for.
uniform float u_time;

vec3 direction_to_eye(vec3 position) { return unit(mix(-u_forward, u_eye - position, u_perspective)); }

vec3 window_to_render(vec2 pixel, float depth) {
    vec4 point = u_window_to_render * vec4(pixel, depth, 1.0);
    return point.xyz / point.w;
}
