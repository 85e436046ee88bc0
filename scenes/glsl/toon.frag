#version 120
varying vec3 normal;

void main() {
    float facing = max(dot(normalize(normal), normalize(gl_LightSource[0].position.xyz)), 0.0);
    gl_FragColor = vec4(gl_FrontMaterial.diffuse.rgb * (0.3 + 0.7 * floor(facing * 3.5) / 3.0), 1.0);
}
