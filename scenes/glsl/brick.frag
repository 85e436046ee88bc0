#version 110
uniform vec3 brick_color, mortar_color;
uniform vec2 brick_size;
varying float brightness;
varying vec3 place;

void main() {
    vec2 cell = vec2(place.x + place.z, place.y) / brick_size;
    cell.x += 0.5 * mod(floor(cell.y), 2.0);
    vec2 inside = step(vec2(0.07, 0.16), fract(cell));
    gl_FragColor = vec4(mix(mortar_color, brick_color, inside.x * inside.y) * brightness, 1.0);
}
