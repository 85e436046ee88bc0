// The fragment shader of every built-in material in every pass: make the surface, then write what the pass asks for.
#define STAGE_SURFACE
#include "globals.glsl"
#include "lib/color.glsl"
#include "materials/maps.glsl"
#include "materials/surface.glsl"

in Varyings { FRAGMENT_VARYINGS } stage_in;

#if !defined(NO_SURFACE_DETAIL) && (defined(HAS_BUMP_MAP) || defined(HAS_DISPLACEMENT_MAP) || defined(HAS_PARALLAX_MAP) || defined(PROJECTION))
#define HAS_UV_GRADIENTS
#include "materials/relief.glsl"
#else
#undef RELIEF_SHADOWS
#endif

uniform vec4 u_color;
uniform vec3 u_override_color;
uniform vec3 u_emissive;
uniform float u_normal_scale;
uniform float u_alpha_cutoff;
uniform float u_terminator_offset;
uniform float u_wire_width;
uniform float u_baked_side;  // A lightmap holds the side that the camera sees: 1 for the front, -1 for the back.

vec3 mapped_normal(vec4 texel, float scale) { return safe_normalize(g_tangent_frame * ((texel.xyz * 2.0 - 1.0) * vec3(scale, scale, 1.0))); }

#if defined(OVERLAY) || defined(OUTPUT_LIGHTMAP)
#include "materials/unlit.glsl"
#else
#include "generated/material"
#endif

vec3 face_normal(vec3 position, vec3 outward) {
#ifdef TRIANGLES
    vec3 normal = safe_normalize(cross(safe_normalize(dFdx(position)), safe_normalize(dFdy(position))));
    return dot(normal, normal) < 0.5 ? outward : faceforward(normal, -outward, normal);
#else
    return outward;
#endif
}

// 1 on the front, -1 on the back.
float face_sign() {
#if defined(OUTPUT_LIGHTMAP)
    return u_baked_side;
#elif defined(NO_SURFACE_DETAIL)
    return 1.0;
#else
    return gl_FrontFacing ? 1.0 : -1.0;
#endif
}

// Finds the shading normal and the tangent frame. With parallax, it also moves the texture coordinates.
vec3 shading_normal(inout Vertex v, vec3 face) {
#if defined(HAS_NORMALS) && !defined(SHADING_FLAT)
    g_tangent_frame = mat3(v.tangent.xyz, cross(v.normal, v.tangent.xyz) * (v.tangent.w < 0.0 ? -1.0 : 1.0), v.normal);
#else
    g_tangent_frame = mat3(perpendicular(face), cross(face, perpendicular(face)), face * face_sign());
#endif
#ifdef HAS_UV_GRADIENTS
    vec3 normal = safe_normalize(g_tangent_frame[2]);
#ifdef PROJECTION
#ifndef HAS_NORMALS
    v.local_normal = cross(safe_normalize(dFdx(v.local_position)), safe_normalize(dFdy(v.local_position))) * face_sign();
#endif
    v.uv = projected_uv(v.local_position, v.local_normal);
#endif
    mat2x3 gradients = uv_gradients(v.base_position, v.uv, normal);
    float width = max(footprint(v.uv).x, footprint(v.uv).y);
#ifdef PROJECTION
    g_tangent_frame = mat3(safe_normalize(gradients[0]), safe_normalize(gradients[1]), normal);
#endif
#ifdef HAS_PARALLAX_MAP
    vec3 to_eye = direction_to_eye(v.position);
    g_relief = Relief(gradients, normal * face_sign(), v.uv, width, 0.0);
    march_relief(to_eye);
    g_lit_position -= to_eye * (g_relief.depth * u_parallax_depth / max(dot(to_eye, g_relief.normal), 0.02));
    v.uv = g_relief.uv;
#endif
#ifndef SHADING_FLAT
    g_tangent_frame[2] = safe_normalize(normal - gradients * relief_slope(v.uv, width));
#endif
#endif
    g_tangent_frame *= face_sign();
#if defined(HAS_NORMAL_MAP) && !defined(NO_SURFACE_DETAIL)
    return mapped_normal(normal_map(v), u_normal_scale);
#else
    return safe_normalize(g_tangent_frame[2]);
#endif
}

// What a lightmap's light is multiplied by.
vec3 baked_albedo(Surface s) {
#if defined(TRANSMISSION) && !defined(OVERLAY) && !defined(OUTPUT_LIGHTMAP)
    return s.color * (1.0 - g_transmission.x * (1.0 - s.metallic));
#else
    return s.color;
#endif
}

#ifdef SURFACE_HOOK
void surface(inout Surface s);
#endif

Surface make_surface() {
    Vertex v = LOAD_VERTEX(stage_in);
#if defined(OUTPUT_LIGHTMAP) && !defined(HAS_NORMALS)
    vec3 front = safe_normalize(cross(safe_normalize(dFdx(v.position)), safe_normalize(dFdy(v.position)))) * (gl_FrontFacing ? 1.0 : -1.0);
    Surface s = default_surface(v.position, front * u_baked_side);
#elif defined(OUTPUT_LIGHTMAP)
    Surface s = default_surface(v.position, face_normal(v.position, v.normal * u_baked_side));
#else
    Surface s = default_surface(v.position, face_normal(v.position, direction_to_eye(v.position)));
#endif
#ifdef SRGB_GRADIENTS
    v.color.rgb = srgb_to_linear(v.color.rgb);
#endif
    g_lit_position = v.position;
    s.normal = shading_normal(v, s.face_normal);
    s.uv = v.uv;
    s.terminator_offset = u_terminator_offset;
#ifdef OVERLAY
    s.color = u_override_color;
#else
#ifdef COLOR_OVERRIDE
    vec4 tint = v.color;
    s.color = u_override_color * tint.rgb;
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
    // Lightmaps are read before the hook, which may discard.
    vec3 baked_light = vec3(0.0);
#include "generated/lightmaps"
#ifdef SURFACE_HOOK
    s.position += u_origin;
    surface(s);
    s.position = v.position;
    s.normal = safe_normalize(s.normal);
#endif
#ifdef LIGHTMAPPED
    s.emissive += baked_albedo(s) * baked_light;
#endif
#endif
    return s;
}

#include "generated/output"

// Derivatives are undefined after a discard, so write_output() must take none, and must sample no texture with them.
void main() {
    g_depth_width = fwidth(gl_FragCoord.z);
    Surface s = make_surface();
#ifdef WIREFRAME
    vec3 pixel = vec3(gl_FragCoord.xy, 1.0);
    if (-max_component(-abs(vec3(dot(stage_in.edge0, pixel), dot(stage_in.edge1, pixel), dot(stage_in.edge2, pixel)))) > 0.5 * u_wire_width) discard;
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
