// Warps a cube of shadow maps into one paraboloid map. Warping vertices would leave edges straight that should curve, and
// go wrong on large triangles; warping texels is right for any mesh.
uniform sampler2DArray u_cube;
uniform mat4 u_faces[6];  // From the light's space to (u, v, depth).
uniform vec3 u_face_depths[6];  // The layer, or -1; and 1 / distance along the face's axis at depths 0 and 1.
uniform mat3 u_to_light_space;

in vec2 v_uv;

void main() {
    vec2 p = (v_uv - 0.5) / PARABOLOID_RIM;
    vec3 direction = u_to_light_space * vec3(2.0 * p, 1.0 - dot(p, p)) / (1.0 + dot(p, p));
    vec3 size = abs(direction);
    int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    int face = 2 * axis + (direction[axis] <= 0.0 ? 1 : 0);
    vec4 coord = u_faces[face] * vec4(direction, 1.0);
    vec3 depths = u_face_depths[face];
    float stored = textureLod(u_cube, vec3(coord.xy / coord.w, depths.x), 0.0).r;
    gl_FragDepth = depths.x < 0.0 || stored == 0.0 ? 0.0 : mix(depths.y, depths.z, stored) * size[axis];
}
