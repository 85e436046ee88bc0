#pragma once

// What one stage passes to the next. The linker drops whatever a program does not use.
struct Vertex {
    vec3 position;  // In render space, like the normal and the tangent.
    vec3 normal;
    vec4 tangent;
    vec2 uv, uv1, uv2, uv3;
    vec4 color;
    vec3 local_position;
    vec3 local_normal;
    vec3 base_position;  // Before displacement.
    // The next three are the same for all vertices at one position, so that displacing them opens no crack. They are
    // the direction to move in, and the texture coordinates at this corner and at both ends of the edge that starts
    // here.
    vec3 extrusion;
    vec2 corner_uv;
    vec4 edge_uvs;
    vec3 mesh_centre;  // The centre of this copy's box.
    int copy;          // Its number among the draw's instances.
};

// Only the pass that draws motion vectors has this varying, because geometry shaders have no room for more.
#ifdef OUTPUT_MOTION
#define MOTION_VARYING() vec3 motion;
#else
#define MOTION_VARYING()
#endif

#define VERTEX_VARYINGS \
    vec3 position; vec3 normal; vec4 tangent; \
    INTERPOLATION vec2 uv; INTERPOLATION vec2 uv1; INTERPOLATION vec2 uv2; INTERPOLATION vec2 uv3; \
    INTERPOLATION vec4 color; \
    vec3 local_position; vec3 local_normal; vec3 base_position; vec3 extrusion; vec2 corner_uv; vec4 edge_uvs; \
    vec3 mesh_centre; flat int copy; MOTION_VARYING()

// A wireframe has its three edges as line equations in pixels, and other surfaces the Gouraud light on the front and on
// the back. Both together would pass the 64 outputs that OpenGL promises.
#ifdef WIREFRAME
#define SHADING_VARYINGS() flat vec3 edge0; flat vec3 edge1; flat vec3 edge2;
#else
#define SHADING_VARYINGS() \
    INTERPOLATION vec3 front_diffuse; INTERPOLATION vec3 front_specular; \
    INTERPOLATION vec3 back_diffuse; INTERPOLATION vec3 back_specular;
#endif

// For the last stage before the fragment shader.
#define FRAGMENT_VARYINGS VERTEX_VARYINGS flat vec3 provoking_position; SHADING_VARYINGS()

#define LOAD_VERTEX(from) \
    Vertex(from.position, from.normal, from.tangent, from.uv, from.uv1, from.uv2, from.uv3, from.color, \
           from.local_position, from.local_normal, from.base_position, from.extrusion, from.corner_uv, from.edge_uvs, \
           from.mesh_centre, from.copy)

#define STORE_VERTEX(to, v) \
    to.position = v.position; to.normal = v.normal; to.tangent = v.tangent; \
    to.uv = v.uv; to.uv1 = v.uv1; to.uv2 = v.uv2; to.uv3 = v.uv3; to.color = v.color; \
    to.local_position = v.local_position; to.local_normal = v.local_normal; to.base_position = v.base_position; \
    to.extrusion = v.extrusion; to.corner_uv = v.corner_uv; to.edge_uvs = v.edge_uvs; to.mesh_centre = v.mesh_centre; \
    to.copy = v.copy
