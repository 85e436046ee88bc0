// The fragment shader of every built-in material in every pass: make the surface, then write what the pass asks for.
#define STAGE_SURFACE
#include "materials/maps.glsl"
#include "materials/surface.glsl"

in Varyings { FRAGMENT_VARYINGS } previous;

#include "generated/material"

uniform vec4 u_color;
uniform vec3 u_emissive;
uniform float u_normal_scale;
uniform float u_alpha_cutoff;

vec3 face_normal(vec3 position) {
    vec3 to_eye = direction_to_eye(position);
#ifdef TRIANGLES
    vec3 normal = unit(cross(unit(dFdx(position)), unit(dFdy(position))));
    return dot(normal, normal) < 0.5 ? to_eye : faceforward(normal, -to_eye, normal);
#else
    return to_eye;
#endif
}

// MikkTSpace's frame: the interpolated vectors as they are, with the bitangent made in the pixel.
vec3 from_tangent_space(Vertex v, vec3 direction) {
    vec3 bitangent = cross(v.normal, v.tangent.xyz) * (v.tangent.w < 0.0 ? -1.0 : 1.0);
    return direction.x * v.tangent.xyz + direction.y * bitangent + direction.z * v.normal;
}

vec3 shading_normal(Vertex v, vec3 face) {
#if defined(HAS_NORMALS) && !defined(SHADING_FLAT)
    vec3 normal = v.normal;
#ifdef HAS_NORMAL_MAP
    normal = from_tangent_space(v, (normal_map(v).xyz * 2.0 - 1.0) * vec3(u_normal_scale, u_normal_scale, 1.0));
#endif
    return gl_FrontFacing ? unit(normal) : -unit(normal);
#else
    return face;
#endif
}

Surface make_surface() {
    Vertex v = LOAD_VERTEX(previous);
    vec3 face = face_normal(v.position);
    Surface s = plain_surface(v.position, face);
    s.normal = shading_normal(v, face);
    s.uv = v.uv;
    vec4 tint = base_map(v) * v.color;
    s.color = u_color.rgb * tint.rgb;
    s.alpha = u_color.a * tint.a;
    s.emissive = u_emissive * emissive_map(v).rgb;
    fill_surface(v, tint.rgb, s);
    return s;
}

#include "generated/output"

void main() {
    Surface s = make_surface();
#ifdef ALPHA_MASK
    if (s.alpha < u_alpha_cutoff) discard;
#endif
#ifdef ALPHA_BLEND
    s.alpha = saturate(s.alpha);
#else
    s.alpha = 1.0;
#endif
    write_output(s);
}
