#pragma once
#include "lib/math.glsl"

// Positions are in render space: world space less u_origin, so that floats keep their detail far from (0, 0, 0).
uniform vec3 u_origin;
uniform mat4 u_render_to_clip;
uniform mat4 u_window_to_render;  // From (gl_FragCoord.xy, depth, 1).
uniform vec3 u_eye;
uniform vec3 u_forward;
uniform vec4 u_eye_or_backward;  // The eye with w = 1, or in an orthographic view the direction to it with w = 0.
uniform vec2 u_jitter;        // This sample's offset from its pixel's centre, in pixels.
uniform float u_sample_width; // The share of a pixel's width that one sample stands for.
uniform float u_level_jitter; // This sample's offset in mip levels, from -0.5 to 0.5.
uniform float u_time;
uniform vec2 u_view_size;
uniform vec2 u_tile_corner;  // This tile's offset in the whole image.
uniform float u_whole_height;
uniform float u_view_handedness;  // -1 in a mirror.
uniform float u_farthest_depth;

// Every view takes its level of detail from the main camera, so that a shadow has the shape of what casts it.
uniform vec3 u_lod_eye;
uniform vec2 u_lod_pixel;  // A pixel's size in metres: x + y * distance.

float pixel_size_at(vec3 position) { return max(u_lod_pixel.x + u_lod_pixel.y * distance(position, u_lod_eye), 1e-30); }

vec3 direction_to_eye(vec3 position) { return safe_normalize(u_eye_or_backward.xyz - position * u_eye_or_backward.w); }

vec3 window_to_render(vec2 pixel, float depth) {
    vec4 point = u_window_to_render * vec4(pixel, depth, 1.0);
    return point.xyz / point.w;
}
