invariant gl_Position;  // The depth prepass and the masks need equal depths in every pass.

#include "geometry/write_vertex.glsl"
#include "lib/color.glsl"
#ifdef DISPLACED
#include "geometry/displace.glsl"
#endif

in vec3 a_position;
in vec3 a_normal;
in vec4 a_tangent;
in vec2 a_uv, a_uv1, a_uv2, a_uv3;
in vec4 a_color;
in vec3 a_extrusion;
in vec2 a_corner_uv;
in vec4 a_edge_uvs;
#ifdef INSTANCED
in mat4 a_instance;
in vec4 a_instance_color;
#endif

// An instanced draw has used up the 16 attributes that OpenGL promises, so its motion is in a texture.
#if defined(OUTPUT_MOTION) && defined(INSTANCED)
#include "lib/table.glsl"
uniform sampler2D u_copy_motion;
vec3 vertex_motion() { return table_entry(u_copy_motion, gl_InstanceID).xyz; }
#elif defined(OUTPUT_MOTION)
in vec3 a_motion;
vec3 vertex_motion() { return a_motion; }
#endif

uniform mat4 u_mesh_to_render;
uniform mat3 u_normal_to_render;
uniform vec3 u_mesh_centre;
uniform float u_handedness;  // -1 when the mesh is mirrored.

// The inverse transpose, up to a positive factor. Unlike an inverse, it survives a scale of 0.
mat3 normal_matrix(mat3 m) {
    m /= max_component(abs(m[0]) + abs(m[1]) + abs(m[2]));
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return dot(cofactors[0], m[0]) < 0.0 ? -cofactors : cofactors;
}

#ifdef VERTEX_HOOK
void vertex(inout Vertex v);
#endif

void main() {
    Vertex v = Vertex(a_position, a_normal, a_tangent, a_uv, a_uv1, a_uv2, a_uv3, vec4(1.0), a_position, a_extrusion,
                      a_position, a_extrusion, a_corner_uv, a_edge_uvs, u_mesh_centre, gl_InstanceID);
#ifdef HAS_COLORS
    v.color = a_color;
#endif
#ifdef VERTEX_HOOK
    vertex(v);
#endif
#ifdef INSTANCED
    v.position = (a_instance * vec4(v.position, 1.0)).xyz;
    v.mesh_centre = (a_instance * vec4(v.mesh_centre, 1.0)).xyz;
    v.normal = normal_matrix(mat3(a_instance)) * v.normal;
    v.extrusion = normal_matrix(mat3(a_instance)) * v.extrusion;
    v.tangent.xyz = mat3(a_instance) * v.tangent.xyz;
    v.color *= a_instance_color;
#endif
    v.position = v.base_position = (u_mesh_to_render * vec4(v.position, 1.0)).xyz;
    v.mesh_centre = (u_mesh_to_render * vec4(v.mesh_centre, 1.0)).xyz;
    v.normal = safe_normalize(u_normal_to_render * v.normal);
    v.extrusion = safe_normalize(u_normal_to_render * v.extrusion) * length(a_extrusion);
    v.tangent = vec4(safe_normalize(mat3(u_mesh_to_render) * v.tangent.xyz), v.tangent.w * u_handedness);
#if defined(DISPLACED) && !defined(TESSELLATED)
    displace(v, v.corner_uv);
#endif
#ifdef SRGB_GRADIENTS
    v.color.rgb = linear_to_srgb(v.color.rgb);
#endif
#ifdef OUTPUT_COPY
    v.color.rgb = vec3(gl_InstanceID % 1024, gl_InstanceID / 1024, 1.0);
#endif
    write_vertex(v);
#ifdef OUTPUT_MOTION
    stage_out.motion = vertex_motion();
#endif
}
