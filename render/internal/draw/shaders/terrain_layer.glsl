// g3n repeats this for each layer, with its number in place of the braces.
#if LAYERS > 0
	albedo = mix(albedo, texture(LayerMap[{i}], uv * Layers[{i}].x), smoothstep(Layers[{i}].y, Layers[{i}].z, texcoord.z));
#endif
