#version 430
// One step of masses and springs, by the semi-implicit Euler method. Each mass is tied to its eight neighbours.
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D old_positions, old_velocities;
layout(rgba32f) writeonly uniform image2D positions, velocities;
uniform float seconds;    // The length of the step.
uniform float stiffness;  // Per unit of mass, in 1/s^2.
uniform float drag;       // In 1/s.
uniform vec4 ball;        // Its centre and radius.

void main() {
    ivec2 self = ivec2(gl_GlobalInvocationID.xy), size = imageSize(positions);
    vec3 position = texelFetch(old_positions, self, 0).xyz, velocity = texelFetch(old_velocities, self, 0).xyz;

    vec3 acceleration = vec3(0, -9.81, 0) - drag * velocity;
    for (int i = 0; i < 9; ++i) {
        ivec2 offset = ivec2(i % 3, i / 3) - 1, other = self + offset;
        if (i == 4 || other != clamp(other, ivec2(0), size - 1)) continue;
        vec3 spring = texelFetch(old_positions, other, 0).xyz - position;
        float rest = length(vec2(offset)) * 2.0 / float(size.x - 1);
        acceleration += stiffness * (length(spring) - rest) * normalize(spring);
    }
    velocity += acceleration * seconds;
    position += velocity * seconds;

    // A mass that touches the ball sticks to it.
    if (distance(position, ball.xyz) < ball.w) {
        position = ball.xyz + ball.w * normalize(position - ball.xyz);
        velocity = vec3(0);
    }
    imageStore(positions, self, vec4(position, 1));
    imageStore(velocities, self, vec4(velocity, 0));
}
