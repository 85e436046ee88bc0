#pragma once
// For materials that show other views of the scene. Such a material defines add_other_views().
#define SHOWS_OTHER_VIEWS
#include "lighting/surroundings.glsl"
#include "view.glsl"

uniform sampler2D u_scene_behind;
uniform sampler2D u_depth_behind;
uniform sampler2D u_reflection;

// A background colour or image is not there yet. `background` is the share of it that this pixel is to show.
struct Glimpse {
    vec3 light;
    vec3 background;
};

void add_texel(inout Glimpse sum, vec3 weight, vec4 texel) {
    sum.light += weight * texel.rgb;
    sum.background += weight * (1.0 - texel.a);
}

// From (0, 0) to (1, 1) across the view.
vec2 view_place(vec3 position) {
    vec4 clip = u_render_to_clip * vec4(position, 1.0);
    return clamp(clip.xy / max(clip.w, 1e-30) * 0.5 + 0.5, 0.0, 1.0);
}

// Metres from the surface at `position` to what was drawn at `place`; negative if that is in front.
float gap_behind(vec3 position, vec2 place) {
    return dot(window_to_render(place * u_view_size, textureLod(u_depth_behind, place, 0.0).r) - position, u_forward);
}

// What the view shows at `leaving`. `blur` is an angle in radians.
void add_refracted(inout Glimpse sum, vec3 weight, vec3 leaving, float blur) {
    vec2 place = view_place(leaving);
    // What stands in front of the glass must not show in it.
    if (gap_behind(previous.position, place) < 0.0) place = gl_FragCoord.xy / u_view_size;
    float texels = blur * u_whole_height * float(textureSize(u_scene_behind, 0).y) / u_view_size.y;
    add_texel(sum, weight, textureLod(u_scene_behind, place, log2(max(texels, 1.0))));
}

// `shift` moves the point that the mirrored view is read at.
void add_reflected(inout Glimpse sum, vec3 weight, vec3 shift, vec3 direction) {
    vec4 texel = textureLod(u_reflection, view_place(previous.base_position + shift), 0.0);
#ifndef REFLECTS_BACKGROUND
    texel += vec4(environment_glossy(direction, 1e-6), 1.0) * (1.0 - texel.a);
#endif
    add_texel(sum, weight, texel);
}
