// The texture coordinates, which the vertex shader sets with mapVertex.
#ifdef TEXTURED
VARYING vec3 texcoord;
flat VARYING float alphaCutoff;
#endif
