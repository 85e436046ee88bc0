// Buffer A: three lamps that leave trails.
void mainImage(out vec4 color, in vec2 pixel) {
    vec2 p = (2.0 * pixel - iResolution.xy) / iResolution.y;
    color = texelFetch(iChannel0, ivec2(pixel), 0) * 0.97;
    for (float i = 0.0; i < 3.0; ++i) {
        vec2 lamp = vec2(1.1, 0.75) * sin(vec2(2, 3) * iTime * 1.3 + i * vec2(2.1, 1.3));
        color.rgb += (0.55 + 0.45 * cos(i * 2.1 + vec3(0, 2, 4))) * 0.002 / (0.004 + dot(p - lamp, p - lamp));
    }
}
