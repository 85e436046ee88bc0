#version 120
void main() {
    gl_FragColor = vec4(gl_FrontMaterial.ambient.rgb * gl_LightSource[0].ambient.rgb, 1.0);
}
