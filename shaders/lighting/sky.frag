// The environment as the background.
#include "lighting/environment.glsl"
#include "view.glsl"

uniform mat3 u_window_to_ray;
uniform sampler2D u_sky;
uniform float u_sky_intensity;

out vec4 o_color;

void main() {
    vec3 ray = normalize(u_window_to_ray * vec3(gl_FragCoord.xy, 1.0));
#ifdef SKY_IMAGE
    // The mip level comes from the pixel's angle, because derivatives of the coordinates jump at the seam.
    vec2 uv = equirect_uv(u_world_to_environment * ray);
    float texels = length(dFdy(ray)) * u_sample_width * float(textureSize(u_sky, 0).y) / PI;
    o_color = vec4(u_sky_intensity * max(textureLod(u_sky, vec2(uv.x, 1.0 - uv.y), log2(max(texels, 1.0))).rgb, 0.0), 1.0);
#else
    o_color = vec4(environment_specular(ray, 1e-6), 1.0);
#endif
}
