#pragma once
// What all built-in effects share. Colours are linear and premultiplied, and lengths are in pixels.
#include "lib/math.glsl"

uniform sampler2D u_image;
uniform sampler2D u_normal_depth;  // The world-space normal, and metres along the view axis; 0 where nothing was hit.
uniform vec2 u_corner;         // This tile's offset in the whole image.
uniform float u_height;        // The whole image's height.
uniform vec4 u_window;         // From a pixel to eye space's x and y, at a distance of 1 unless orthographic: scale and offset.
uniform float u_perspective;

out vec4 o_color;

vec4 read(sampler2D image, vec2 pixel) { return textureLod(image, pixel / vec2(textureSize(image, 0)), 0.0); }

vec3 eye_position(vec2 pixel, float depth) { return vec3((pixel * u_window.xy + u_window.zw) * mix(1.0, depth, u_perspective), -depth); }

// Point i of n, evenly spread over the unit disc (Vogel's spiral).
vec2 spiral(float i, float n, float turn) {
    float angle = 2.39996323 * i + turn;
    return sqrt((i + 0.5) / n) * vec2(cos(angle), sin(angle));
}
