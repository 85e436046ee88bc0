in vec3 v_blob;  // From -1 to 1 across the sprite, and its strength.
out vec4 o_passing;

void main() { o_passing = vec4(1.0 - v_blob.z * (1.0 - smoothstep(0.35, 1.0, length(v_blob.xy)))); }
