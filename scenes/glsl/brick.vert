#version 110
varying float brightness;
varying vec3 place;

void main() {
    vec3 normal = normalize(gl_NormalMatrix * gl_Normal);
    vec3 eye = vec3(gl_ModelViewMatrix * gl_Vertex);
    vec3 to_light = normalize(gl_LightSource[0].position.xyz - eye * gl_LightSource[0].position.w);
    brightness = 0.35 + 0.65 * max(dot(normal, to_light), 0.0);
    place = gl_Vertex.xyz;
    gl_Position = ftransform();
}
