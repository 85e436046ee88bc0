#pragma once
// Planar reflection and screen-space refraction. A material that includes this defines add_reflection_and_refraction().
#define REFLECTS_OR_REFRACTS
#include "lighting/indirect.glsl"
#include "view.glsl"

uniform sampler2D u_scene_color;
uniform sampler2D u_scene_depth;
uniform sampler2D u_reflection;

// Light that was read from other views. A background colour or image is composited later, so `background` holds the
// share of it that this pixel must show.
struct ViewSample {
    vec3 light;
    vec3 background;
};

void add_texel(inout ViewSample sum, vec3 weight, vec4 texel) {
    sum.light += weight * texel.rgb;
    sum.background += weight * (1.0 - texel.a);
}

// From (0, 0) to (1, 1) across the view.
vec2 screen_uv(vec3 position) {
    vec4 clip = u_render_to_clip * vec4(position, 1.0);
    return clamp(clip.xy / max(clip.w, 1e-30) * 0.5 + 0.5, 0.0, 1.0);
}

// Metres from the surface at `position` to what was drawn at `uv`. It is negative if that lies in front.
float depth_behind(vec3 position, vec2 uv) {
    return dot(window_to_render(uv * u_view_size, textureLod(u_scene_depth, uv, 0.0).r) - position, u_forward);
}

// Adds what the screen shows at `leaving`, where the refracted ray leaves. `blur` is an angle in radians.
void add_refracted(inout ViewSample sum, vec3 weight, vec3 leaving, float blur) {
    vec2 uv = screen_uv(leaving);
    // What stands in front of the glass must not show in it.
    if (depth_behind(stage_in.position, uv) < 0.0) uv = gl_FragCoord.xy / u_view_size;
    float texels = blur * u_whole_height * float(textureSize(u_scene_color, 0).y) / u_view_size.y;
    add_texel(sum, weight, textureLod(u_scene_color, uv, log2(max(texels, 1.0))));
}

// Adds what the mirrored view shows. `shift` offsets the point at which it is read, in render space.
void add_reflected(inout ViewSample sum, vec3 weight, vec3 shift, vec3 direction) {
    vec4 texel = textureLod(u_reflection, screen_uv(stage_in.base_position + shift), 0.0);
#ifndef REFLECTS_BACKGROUND
    texel += vec4(environment_specular(direction, 1e-6), 1.0) * (1.0 - texel.a);
#endif
    add_texel(sum, weight, texel);
}
