// Appends translucent fragments to one list, which is then sorted and blended in main memory.
#include "globals.glsl"

struct Fragment {
    vec4 color;      // Premultiplied.
    float coverage;  // The share of what lies behind that it hides.
    float depth;
    float depth_slack;  // Fragments that are closer than this lie in one plane.
    uint pixel;         // y * width + x
};

layout(std430) buffer FragmentCount { uint fragment_count; };  // It goes on counting when the list is full.
layout(std430) writeonly buffer FragmentList { Fragment fragments[]; };
layout(std430) writeonly buffer OrderList { uint draw_orders[][3]; };  // The drawable, its copy and its primitive.
#ifdef TRACED
layout(std430) writeonly buffer SurfaceList { uvec4 surfaces[][4]; };
#endif

uniform int u_list_capacity;
uniform uint u_draw_number;
uniform sampler2D u_opaque_depth;
uniform float u_depth_rounding;  // As a share of the depth. It is positive where larger is nearer.

void append_fragment(vec4 color, float coverage) {
    float slack = abs(u_depth_rounding) * gl_FragCoord.z + g_depth_width / 64.0;
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    // A translucent surface may lie on an opaque one.
    float opaque = (1.0 - u_depth_rounding) * texelFetch(u_opaque_depth, pixel, 0).r;
    bool is_hidden = u_depth_rounding > 0.0 ? gl_FragCoord.z <= opaque : gl_FragCoord.z >= opaque;
    if (is_hidden || coverage <= 0.0 || gl_HelperInvocation) return;
    uint index = atomicAdd(fragment_count, 1u);
    if (index >= uint(u_list_capacity)) return;
    fragments[index] = Fragment(color, coverage, gl_FragCoord.z, slack, uint(pixel.y * textureSize(u_opaque_depth, 0).x + pixel.x));
    draw_orders[index] = uint[](u_draw_number, stage_in.copy, gl_PrimitiveID);
#ifdef TRACED
    surfaces[index] = o_surface;
#endif
}
