#pragma once
// The global variables through which the parts of a program share values. Each is declared here and nowhere else.
// The compiler drops those that a program does not use.
// src/render/core/shader_contract.hpp lists the macros.
#include "geometry/vertex.glsl"
#include "materials/surface.glsl"

// load_triangle() sets these in a geometry shader.
Vertex g_corners[3];  // After the object's morph and explode effects.
bool g_kept = true;   // False once a cull effect has rejected the triangle.

// write_vertex() counts them, in a geometry shader.
int g_written_vertices = 0;

// The change of depth across a pixel. It is taken first, because derivatives are undefined after a discard.
float g_depth_width;

// make_surface() sets these before it calls the material's fill_surface().
vec3 g_lit_position;   // Where lights are evaluated. With parallax, it lies beneath the triangle.
mat3 g_tangent_frame;  // As MikkTSpace defines it: the interpolated vectors, not normalised, and their cross product.

// Where the view ray meets a parallax map. shading_normal() sets it, and the relief's self-shadowing reads it.
struct Relief {
    mat2x3 gradients;  // Of u and v along the surface, per metre.
    vec3 normal;
    vec2 uv;
    float width;  // The pixel's footprint, in texture coordinates.
    float depth;  // From 0 at the surface to 1.
};
Relief g_relief;

// The pbr material's fill_surface() sets these from its uniforms and maps, for its Bsdf.
vec4 g_dielectric = vec4(0.04, 0.04, 0.04, 1.0);  // F0 and F90.
vec2 g_clearcoat = vec2(0.0);                                 // Strength and roughness.
vec3 g_clearcoat_normal = vec3(0.0);
vec4 g_sheen = vec4(0.0);         // Colour and roughness.
vec2 g_transmission = vec2(0.0);  // The share of light that passes through, and the thickness in metres.
vec4 g_diffuse_transmission = vec4(0.0);  // Its colour, and its share of the diffuse light.
vec2 g_iridescence = vec2(0.0);   // Its strength, and the thin film's thickness in nanometres.
vec4 g_anisotropy = vec4(0.0);    // The direction in which highlights stretch, and the strength.

// The fill_surface() of a material that shows other objects sets these.
vec3 g_tint;                             // The material's colour.
vec3 g_water_transmittance = vec3(0.0);  // The share of light from beneath the water that reaches its surface.
vec3 g_refracted_position;               // The point whose pixel shows through the water.

// The surface that is being shaded. shade() sets it before it evaluates any light.
Surface g_receiver;
