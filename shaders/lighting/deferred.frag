// Lights the G-buffer's pixels of one kind of material, with the same shade() as forward lighting.
#include "materials/surface.glsl"
#include "view.glsl"
#include "generated/material"
#include "lighting/shade.glsl"
#include "outputs/fogged.glsl"

uniform sampler2D u_gbuffer[5];
uniform sampler2D u_depth;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(u_gbuffer[0], pixel, 0);
    if (color.a != DEFERRED_KIND) discard;
    vec4 normal = texelFetch(u_gbuffer[1], pixel, 0), face = texelFetch(u_gbuffer[2], pixel, 0);
    vec4 emissive = texelFetch(u_gbuffer[3], pixel, 0), specular = texelFetch(u_gbuffer[4], pixel, 0);

    Surface s = default_surface(window_to_render(gl_FragCoord.xy, texelFetch(u_depth, pixel, 0).r), normal.xyz);
    s.face_normal = face.xyz;
    s.terminator_offset = face.w;
    s.color = color.rgb;
    s.roughness = normal.w;
    s.occlusion = emissive.a;
    s.metallic = specular.a;
    s.specular = specular.rgb;
    s.shininess = specular.a;
    write_fogged(vec4(emissive.rgb + shade(s, s.position), 1.0), 1.0, s.position);
}
