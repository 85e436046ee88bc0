#pragma once
// The object's `cull` effects, for a triangle's middle, a strand's root or a particle.
#include "view.glsl"
#include "generated/reshape_uniforms"

// `range` holds the least and the greatest distance from the camera.
bool is_culled_by(vec4 plane, vec4 range, vec3 point) {
    float away = distance(point, u_lod_eye);
    return dot(plane, vec4(point, 1.0)) > 0.0 || away < range.x || away >= range.y;
}

bool is_culled(vec3 point) {
    bool culled = false;
#include "generated/cull_steps"
    return culled;
}
