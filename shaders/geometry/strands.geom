// Grows a blade of grass or a hair from each root. It does not turn toward the camera, so that its shadow matches it.
#include "geometry/cull.glsl"
#include "geometry/write_vertex.glsl"
#include "lib/noise.glsl"

const int JOINTS = 4;

layout(points) in;
layout(triangle_strip, max_vertices = 9) out;
in Varyings { VERTEX_VARYINGS } stage_in[];

uniform vec4 u_strand;  // Length, width, droop and wind.
uniform float u_upright;

void main() {
    Vertex v = LOAD_VERTEX(stage_in[0]);
    if (is_culled(v.position)) return;
    vec3 random = random3(ivec3(gl_PrimitiveIDIn, 1, 0));
    vec3 scatter = random3(ivec3(gl_PrimitiveIDIn, 2, 0)) - 0.5;
    vec3 ground = safe_normalize(v.normal);
    vec3 direction = safe_normalize(mix(ground, vec3(0.0, 1.0, 0.0), u_upright) + 0.5 * scatter);
    vec3 side = mat2x3(perpendicular(direction), cross(direction, perpendicular(direction))) * vec2(cos(2.0 * PI * random.x), sin(2.0 * PI * random.x));

    vec2 field = (v.position + u_origin).xz / (6.0 * u_strand.x);
    float gust = 1.0 + gradient_noise(field - vec2(u_time, 0.0)) + 0.3 * sin(5.0 * u_time + 2.0 * PI * random.z);
    vec3 pull = u_strand.z * (vec3(0.0, -1.0, 0.0) + 1.5 * u_upright * cross(direction, side)) + vec3(u_strand.w * gust, 0.0, 0.0);

    vec3 spine = v.position;
    vec4 color = v.color;
    for (int joint = 0; joint <= JOINTS; ++joint) {
        float t = float(joint) / JOINTS;
        // Mostly the ground's normal, so that the fur shades as one surface.
        v.normal = safe_normalize(ground + 0.6 * (scatter + direction * t));
        v.color.rgb = color.rgb * mix(0.35, 1.0, t) * (0.75 + 0.25 * random.z);
        for (int i = 0; i < (joint < JOINTS ? 2 : 1); ++i) {
            v.position = spine + side * (u_strand.y * (1.0 - t * t) * (i - 0.5));
            write_vertex(v);
            EmitVertex();
        }
        direction = safe_normalize(direction + pull * (2.0 * t + 0.3) / JOINTS * 1.5);
        spine += direction * (u_strand.x * mix(0.55, 1.0, random.y) / JOINTS);
    }
}
