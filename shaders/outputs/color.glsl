// Forward shading.
#include "lighting/shade.glsl"
#include "outputs/fogged.glsl"
#include "outputs/peeling.glsl"

vec3 surface_light(Surface s) {
#if defined(UNLIT) || !(defined(TRIANGLES) || defined(HAS_NORMALS))
    return s.color + s.emissive;
#elif defined(SHADING_VERTEX)
    vec3 diffuse = gl_FrontFacing ? previous.front_diffuse : previous.back_diffuse;
    vec3 specular = gl_FrontFacing ? previous.front_specular : previous.back_specular;
    return s.emissive + s.ambient * u_ambient_light + s.color * diffuse + s.specular * specular;
#elif defined(SHADING_FLAT)
    return s.emissive + shade(s, previous.corner);
#else
    return s.emissive + shade(s, s.position);
#endif
}

void write_output(Surface s) {
    skip_peeled_layers();
    write_fogged(surface_light(s), s.alpha, s.position);
}
