#pragma once

// What goes from stage to stage. The linker drops whatever a program does not use.
struct Vertex {
    vec3 position;  // In render space, like the normal and the tangent.
    vec3 normal;
    vec4 tangent;
    vec3 local_position;
    vec3 local_normal;
    vec2 uv, uv1, uv2, uv3;
    vec4 color;
};

#define VERTEX_VARYINGS \
    vec3 position; vec3 normal; vec4 tangent; vec3 local_position; vec3 local_normal; \
    INTERPOLATION vec2 uv; INTERPOLATION vec2 uv1; INTERPOLATION vec2 uv2; INTERPOLATION vec2 uv3; \
    INTERPOLATION vec4 color;

// For the last stage before the fragment shader. `corner` is the position of the triangle's last vertex; the others
// are the light that per-vertex shading finds on the front and on the back.
#define FRAGMENT_VARYINGS \
    VERTEX_VARYINGS flat vec3 corner; \
    INTERPOLATION vec3 front_diffuse; INTERPOLATION vec3 front_specular; \
    INTERPOLATION vec3 back_diffuse; INTERPOLATION vec3 back_specular;

#define LOAD_VERTEX(from) \
    Vertex(from.position, from.normal, from.tangent, from.local_position, from.local_normal, \
           from.uv, from.uv1, from.uv2, from.uv3, from.color)

#define STORE_VERTEX(to, v) \
    to.position = v.position; to.normal = v.normal; to.tangent = v.tangent; \
    to.local_position = v.local_position; to.local_normal = v.local_normal; \
    to.uv = v.uv; to.uv1 = v.uv1; to.uv2 = v.uv2; to.uv3 = v.uv3; to.color = v.color
