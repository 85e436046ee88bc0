#define UNLIT

#ifdef STAGE_SURFACE
void fill_surface(Vertex v, vec3 tint, inout Surface s) {}
#endif
