// Steps particles by semi-implicit Euler. Each has its own slot and its own random numbers, so every run is the same.
#include "lib/math.glsl"
#include "lib/noise.glsl"

layout(local_size_x = 64) in;

struct Particle {
    vec4 position;
    vec4 velocity;
    vec4 color;
};

layout(std430) buffer Particles { Particle particles[]; };
layout(std430) readonly buffer Sources { vec4 sources[]; };

uniform int u_count;
uniform ivec2 u_steps;  // The first, and one past the last.
uniform int u_life_steps;
uniform float u_step_seconds;
uniform vec3 u_velocity;
uniform vec3 u_gravity;
uniform float u_spread;
uniform float u_drag;

void main() {
    int index = int(gl_GlobalInvocationID.x);
    if (index >= u_count) return;
    Particle p = particles[index];
    int first_birth = int(float(index) / float(u_count) * float(u_life_steps));
    for (int step = max(u_steps.x, first_birth); step < u_steps.y; ++step) {
        int age = (step - first_birth) % u_life_steps;
        if (age == 0) {
            vec3 random = random3(ivec3(index, (step - first_birth) / u_life_steps, 0));
            float up = 2.0 * random.y - 1.0, around = 2.0 * PI * random.x;
            vec3 direction = vec3(vec2(cos(around), sin(around)) * sqrt(1.0 - up * up), up);
            p.position = sources[index];
            p.velocity.xyz = u_velocity + direction * (u_spread * pow(random.z, 1.0 / 3.0));
        } else {
            p.velocity.xyz += (u_gravity - u_drag * p.velocity.xyz) * u_step_seconds;
            p.position.xyz += p.velocity.xyz * u_step_seconds;
        }
        p.color = vec4(1.0, 1.0, 1.0, saturate(3.0 * (1.0 - float(age) / float(u_life_steps))));
    }
    particles[index] = p;
}
