void vertex(inout Vertex v) {
    float angle = v.position.y * 1.4;
    mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
    v.position.xz = turn * v.position.xz;
    v.normal.xz = turn * v.normal.xz;
}
