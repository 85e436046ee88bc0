// The fragment shader of every built-in material in every pass: make the surface, then write what the pass asks for.
#define STAGE_SURFACE
#include "materials/maps.glsl"
#include "materials/surface.glsl"

in Varyings { FRAGMENT_VARYINGS } previous;

#if !defined(SURFACE_ONLY_COLOR) && (defined(HAS_BUMP_MAP) || defined(HAS_DISPLACEMENT_MAP) || defined(HAS_PARALLAX_MAP) || defined(PROJECTION))
#define HAS_UV_GRADIENTS
#include "materials/relief.glsl"
#else
#undef RELIEF_SHADOWS
#endif

uniform vec4 u_color;
uniform vec3 u_own_color;
uniform vec3 u_emissive;
uniform float u_normal_scale;
uniform float u_alpha_cutoff;
uniform float u_sag;
uniform float u_wire_width;
uniform float u_baked_side;  // A lightmap holds the side that the camera sees: 1 for the front, -1 for the back.

vec3 g_lit_position;  // Where light's directions are taken.
mat3 g_tangent_frame;  // MikkTSpace's: the interpolated vectors as they are, with the bitangent made in the pixel.

vec3 mapped_normal(vec4 texel, float scale) { return unit(g_tangent_frame * ((texel.xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0))); }

#if defined(OVERLAY)
#include "materials/unlit.glsl"
#elif defined(OUTPUT_LIGHTMAP)
#include "materials/matte.glsl"
#else
#include "generated/material"
#endif

vec3 face_normal(vec3 position, vec3 outward) {
#ifdef TRIANGLES
    vec3 normal = unit(cross(unit(dFdx(position)), unit(dFdy(position))));
    return dot(normal, normal) < 0.5 ? outward : faceforward(normal, -outward, normal);
#else
    return outward;
#endif
}

// 1 on the front, -1 on the back.
float side_seen() {
#if defined(OUTPUT_LIGHTMAP)
    return u_baked_side;
#elif defined(SURFACE_ONLY_COLOR)
    return 1.0;
#else
    return gl_FrontFacing ? 1.0 : -1.0;
#endif
}

// Finds the shading normal and the tangent frame. With parallax, it also moves the texture coordinates.
vec3 shape_surface(inout Vertex v, vec3 face) {
#if defined(HAS_NORMALS) && !defined(SHADING_FLAT)
    g_tangent_frame = mat3(v.tangent.xyz, cross(v.normal, v.tangent.xyz) * (v.tangent.w < 0.0 ? -1.0 : 1.0), v.normal);
#else
    g_tangent_frame = mat3(perpendicular(face), cross(face, perpendicular(face)), face * side_seen());
#endif
#ifdef HAS_UV_GRADIENTS
    vec3 normal = unit(g_tangent_frame[2]);
#ifdef PROJECTION
#ifndef HAS_NORMALS
    v.local_normal = cross(unit(dFdx(v.local_position)), unit(dFdy(v.local_position))) * side_seen();
#endif
    v.uv = projected_uv(v.local_position, v.local_normal);
#endif
    mat2x3 gradients = uv_gradients(v.base_position, v.uv, normal);
    float width = max(footprint(v.uv).x, footprint(v.uv).y);
#ifdef PROJECTION
    g_tangent_frame = mat3(unit(gradients[0]), unit(gradients[1]), normal);
#endif
#ifdef HAS_PARALLAX_MAP
    vec3 to_eye = direction_to_eye(v.position);
    g_relief = Relief(gradients, normal * side_seen(), v.uv, width, 0.0);
    march_relief(to_eye);
    g_lit_position -= to_eye * (g_relief.depth * u_parallax_depth / max(dot(to_eye, g_relief.normal), 0.02));
    v.uv = g_relief.uv;
#endif
#ifndef SHADING_FLAT
    g_tangent_frame[2] = unit(normal - gradients * relief_slope(v.uv, width));
#endif
#endif
    g_tangent_frame *= side_seen();
#if defined(HAS_NORMAL_MAP) && !defined(SURFACE_ONLY_COLOR)
    return mapped_normal(normal_map(v), u_normal_scale);
#else
    return unit(g_tangent_frame[2]);
#endif
}

// What a lightmap's light is multiplied by.
vec3 baked_albedo(Surface s) {
#if defined(TRANSMISSION) && !defined(OVERLAY) && !defined(OUTPUT_LIGHTMAP)
    return s.color * (1.0 - g_volume.x * (1.0 - s.metallic));
#else
    return s.color;
#endif
}

#ifdef SURFACE_HOOK
void surface(inout Surface s);
#endif

Surface make_surface() {
    Vertex v = LOAD_VERTEX(previous);
#if defined(OUTPUT_LIGHTMAP) && !defined(HAS_NORMALS)
    vec3 front = unit(cross(unit(dFdx(v.position)), unit(dFdy(v.position)))) * (gl_FrontFacing ? 1.0 : -1.0);
    Surface s = plain_surface(v.position, front * u_baked_side);
#elif defined(OUTPUT_LIGHTMAP)
    Surface s = plain_surface(v.position, face_normal(v.position, v.normal * u_baked_side));
#else
    Surface s = plain_surface(v.position, face_normal(v.position, direction_to_eye(v.position)));
#endif
    g_lit_position = v.position;
    s.normal = shape_surface(v, s.face_normal);
    s.uv = v.uv;
    s.sag = u_sag;
#ifdef OVERLAY
    s.color = u_own_color;
#else
#ifdef OWN_COLOR
    vec4 tint = v.color;
    s.color = u_own_color * tint.rgb;
#else
    vec4 tint = base_map(v) * v.color;
    s.color = u_color.rgb * tint.rgb;
#endif
    s.alpha = u_color.a * tint.a;
#ifdef ROUND_SPRITE
    s.alpha *= 1.0 - smoothstep(0.3, 0.5, distance(v.uv, vec2(0.5)));
#endif
    s.emissive = u_emissive * emissive_map(v).rgb;
    fill_surface(v, tint.rgb, s);
#ifdef SURFACE_HOOK
    s.position += u_origin;
    surface(s);
    s.position = v.position;
    s.normal = unit(s.normal);
#endif
#include "generated/lightmaps"
#endif
    return s;
}

#include "generated/output"

void main() {
    Surface s = make_surface();
#ifdef WIREFRAME
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
    if (-largest(-abs(vec3(dot(previous.edge0, pixel), dot(previous.edge1, pixel), dot(previous.edge2, pixel)))) > 0.5 * u_wire_width) discard;
#endif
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
