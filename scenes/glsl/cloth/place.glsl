// Moves each vertex of a plane to its mass.
uniform sampler2D positions;

vec3 mass_at(ivec2 at) {
    return texelFetch(positions, clamp(at, ivec2(0), textureSize(positions, 0) - 1), 0).xyz;
}

void vertex(inout Vertex v) {
    ivec2 at = ivec2(round(v.uv * vec2(textureSize(positions, 0) - 1)));
    v.position = mass_at(at);
    v.normal = normalize(cross(mass_at(at + ivec2(1, 0)) - mass_at(at - ivec2(1, 0)),
                               mass_at(at + ivec2(0, 1)) - mass_at(at - ivec2(0, 1))));
}
