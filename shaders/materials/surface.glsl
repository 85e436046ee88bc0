#pragma once

// A point on a surface, ready to be lit. Colours are linear; directions are unit vectors in render space.
struct Surface {
    vec3 position;
    vec3 normal;
    vec3 face_normal;  // The geometric normal, toward the viewer.
    vec2 uv;
    vec3 color;
    float alpha;
    vec3 emissive;
    float occlusion;
    float metallic;
    float roughness;
    vec3 ambient;
    vec3 specular;
    float shininess;
    float terminator_offset;  // How far the triangles lie beneath the smooth surface, in metres; -1 if it receives no shadows.
};

Surface default_surface(vec3 position, vec3 normal) {
    return Surface(position, normal, normal, vec2(0.0), vec3(1.0), 1.0, vec3(0.0), 1.0, 0.0, 1.0, vec3(0.0), vec3(0.0), 1.0, 0.0);
}
