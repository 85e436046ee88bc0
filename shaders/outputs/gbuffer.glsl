// The G-buffer: what lighting/deferred.frag needs to rebuild the Surface.
layout(location = 0) out vec4 o_color;
layout(location = 1) out vec4 o_normal;
layout(location = 2) out vec4 o_face;
layout(location = 3) out vec4 o_emissive;
layout(location = 4) out vec4 o_specular;

void write_output(Surface s) {
    o_color = vec4(s.color, DEFERRED_KIND);
    o_normal = vec4(s.normal, s.roughness);
    o_face = vec4(s.face_normal, s.terminator_offset);
    o_emissive = vec4(s.emissive + s.ambient * u_ambient_light * s.occlusion, s.occlusion);
#ifdef METALLIC_ROUGHNESS
    o_specular = vec4(s.metallic);
#else
    o_specular = vec4(s.specular, s.shininess);
#endif
}
