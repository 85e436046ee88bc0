#pragma once

// The sRGB transfer curve of IEC 61966-2-1.
vec3 srgb_to_linear(vec3 encoded) {
    vec3 curved = pow((max(encoded, 0.04045) + 0.055) / 1.055, vec3(2.4));
    return mix(encoded / 12.92, curved, step(0.04045, encoded));
}

vec3 linear_to_srgb(vec3 linear) {
    vec3 curved = 1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(linear * 12.92, curved, step(0.0031308, linear));
}

// Of linear Rec. 709 colour.
float luminance(vec3 linear) { return dot(linear, vec3(0.2126, 0.7152, 0.0722)); }

// All three from 0 to 1.
vec3 hsv_to_rgb(vec3 hsv) {
    vec3 ramps = abs(fract(hsv.x + vec3(0.0, 2.0, 1.0) / 3.0) * 6.0 - 3.0) - 1.0;
    return hsv.z * mix(vec3(1.0), clamp(ramps, 0.0, 1.0), hsv.y);
}
