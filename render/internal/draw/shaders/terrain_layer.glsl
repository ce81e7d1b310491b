// g3n repeats this for each layer, with its number in place of the braces.
#if LAYERS > 0
	material.diffuseOpacity.rgb = mix(material.diffuseOpacity.rgb, texture(LayerMap[{i}], uv * Layers[{i}].x).rgb,
		smoothstep(Layers[{i}].y, Layers[{i}].z, texcoord.z));
#endif
