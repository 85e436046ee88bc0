void mainImage(out vec4 color, in vec2 pixel) {
    color = 1.0 - exp(-texelFetch(iChannel0, ivec2(pixel), 0));
}
