// How often the textures repeat along each axis, and the alpha below which the surface is cut away.
uniform vec3 Mapping;

void mapVertex() {
#ifdef TEXTURED
	texcoord = VertexTexcoord * vec3(Mapping.xy, 1.0);
	alphaCutoff = Mapping.z;
#endif
}
