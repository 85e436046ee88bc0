#pragma once
// Texture filtering for materials. render/textures/maps.cpp generates three functions for a slot named x_map:
//   vec4 x_map(Vertex v)                   filtered for the pixel; for fragment shaders
//   vec4 x_map_at(vec2 uv, float width)    filtered over `width`, in the mesh's coordinates
//   vec2 x_map_texel()                     the size of its finest detail, likewise
#include "geometry/projection.glsl"
#include "geometry/vertex.glsl"
#include "generated/patterns"
#include "view.glsl"

vec4 read_image_at(sampler2D image, vec2 uv, vec2 width, float jitter) {
    vec2 texels = width * vec2(textureSize(image, 0));
    return textureLod(image, uv, log2(max(max(texels.x, texels.y), 1.0)) + jitter);
}

#ifdef STAGE_FRAGMENT
vec2 footprint(vec2 uv) { return max(abs(dFdx(uv)), abs(dFdy(uv))) * u_sample_width; }

vec4 read_nearest(sampler2D image, vec2 uv, float jitter) { return texture(image, uv); }

// Bilinear filtering already averages over a texel. Where a texel is about as large as the pixel, spreading the
// samples too would blur twice, so they are drawn back to the pixel's centre. A texture shown 1:1 stays unchanged.
vec2 unjittered(sampler2D image, vec2 uv) {
#ifdef SUPERSAMPLED
    vec2 size = vec2(textureSize(image, 0));
    vec2 texels = vec2(length(dFdx(uv) * size), length(dFdy(uv) * size));
    vec2 back = u_jitter * min(texels, 1.0 / max(texels, 1.0));
    uv -= dFdx(uv) * back.x + dFdy(uv) * back.y;
#endif
    return uv;
}

vec4 read_linear(sampler2D image, vec2 uv, float jitter) {
#ifdef SUPERSAMPLED
    return texture(image, unjittered(image, uv), log2(u_sample_width) + jitter);
#else
    return texture(image, uv);
#endif
}

// Trilinear taps along the pixel's footprint. Drivers' own anisotropic filters differ widely, and some are wrong.
vec4 read_anisotropic(sampler2D image, vec2 uv, float jitter) {
    const int TAPS = 8;
    vec2 size = vec2(textureSize(image, 0));
    vec2 across = dFdx(uv) * u_sample_width, up = dFdy(uv) * u_sample_width;
    vec2 texels = vec2(length(across * size), length(up * size));
    float longer = max(max(texels.x, texels.y), 1.0);
    float shorter = max(max(min(texels.x, texels.y), longer / TAPS), 1.0);
    vec2 line = (texels.x > texels.y ? across : up) * (1.0 - shorter / longer);
    uv = unjittered(image, uv);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < TAPS; ++i) sum += textureLod(image, uv + line * (i / (TAPS - 1.0) - 0.5), log2(shorter) + jitter);
    return sum / TAPS;
}

#ifdef PROJECTION_TRIPLANAR
vec3 side_weights(vec3 normal) {
    vec3 weights = pow(abs(safe_normalize(normal)) + 1e-6, vec3(8.0));
    return weights / (weights.x + weights.y + weights.z);
}
#define SIDE(map, v, axis) side_weights(v.local_normal)[axis] * map(side_uv(v.local_position, mat3(1.0)[axis] * (v.local_normal[axis] < 0.0 ? -1.0 : 1.0)))
#define PROJECTED(map, v) (SIDE(map, v, 0) + SIDE(map, v, 1) + SIDE(map, v, 2))
#else
#define PROJECTED(map, v) map(v.uv)
#endif
#endif

#include "generated/maps"
