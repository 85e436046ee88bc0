#version 120
varying vec3 normal;

void main() {
    vec3 n = normalize(normal);
    float facing = max(dot(n, normalize(gl_LightSource[0].position.xyz)), 0.0);
    float highlight = pow(max(dot(n, gl_LightSource[0].halfVector.xyz), 0.0), gl_FrontMaterial.shininess);
    vec4 color = gl_FrontMaterial.ambient * gl_LightSource[0].ambient +
                 gl_FrontMaterial.diffuse * gl_LightSource[0].diffuse * facing + gl_FrontMaterial.specular * highlight;
    gl_FragColor = vec4(color.rgb, 1.0);
}
