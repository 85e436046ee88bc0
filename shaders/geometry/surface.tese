#include "geometry/write_vertex.glsl"
#include "geometry/displace.glsl"

layout(triangles, equal_spacing, ccw) in;
in Varyings { VERTEX_VARYINGS } stage_in[];

uniform float u_smoothing;

#define BLEND(member) (stage_in[0].member * gl_TessCoord.x + stage_in[1].member * gl_TessCoord.y + stage_in[2].member * gl_TessCoord.z)

// On a corner or an edge, the coordinates that all the triangles there share.
vec2 shared_uv(vec2 inner) {
    for (int i = 0; i < 3; ++i) {
        if (gl_TessCoord[i] == 1.0) return stage_in[i].corner_uv;
        if (gl_TessCoord[(i + 2) % 3] == 0.0 && gl_TessCoord[(i + 1) % 3] < 1.0)
            return stage_in[i].edge_uvs.xy * gl_TessCoord[i] + stage_in[i].edge_uvs.zw * gl_TessCoord[(i + 1) % 3];
    }
    return inner;
}

void main() {
    precise vec3 position = BLEND(position);
    Vertex v = Vertex(position, BLEND(normal), BLEND(tangent), BLEND(uv), BLEND(uv1), BLEND(uv2), BLEND(uv3), BLEND(color),
                      BLEND(local_position), BLEND(local_normal), position, BLEND(extrusion), vec2(0.0), vec4(0.0), stage_in[0].mesh_centre,
                      stage_in[0].copy);
#ifdef SMOOTHED
    // Boubekeur and Alexa, "Phong Tessellation", 2008: toward the corners' tangent planes.
    v.normal = vec3(0.0);
    for (int i = 0; i < 3; ++i) {
        vec3 normal = safe_normalize(stage_in[i].extrusion);
        v.position -= normal * (u_smoothing * gl_TessCoord[i] * dot(position - stage_in[i].position, normal));
        v.normal += normal * gl_TessCoord[i];
    }
    v.extrusion = v.normal = safe_normalize(v.normal);
#endif
    displace(v, shared_uv(v.uv));
    write_vertex(v);
#ifdef OUTPUT_MOTION
    stage_out.motion = BLEND(motion);
#endif
}
