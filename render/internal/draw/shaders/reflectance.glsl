// How a surface reflects a light, as in Gazebo: a GGX highlight with Smith's
// height-correlated masking over Burley's diffuse term, both from Lagarde and
// de Rousiers, "Moving Frostbite to Physically Based Rendering".

float fifthPower(float x) {
	float squared = x * x;
	return squared * squared * x;
}

// The directions are unit vectors.
vec3 reflected(Surface s, vec3 facing, vec3 view, vec3 toLight) {
	float cosLight = dot(facing, toLight);
	float cosEye = dot(facing, view);
	// The cosines with the halfway vector follow from these, without forming it.
	float cosBounce = sqrt(max(0.5 + 0.5 * dot(view, toLight), 1e-8));
	float cosHalf = clamp(0.5 * (cosLight + cosEye) / cosBounce, 0.0, 1.0);
	cosLight = max(cosLight, 0.0);
	cosEye = max(cosEye, 0.0);

	float roughness = s.specularRoughness.a;
	float width = max(roughness * roughness, 0.001);
	float width2 = width * width;
	float spread = mix(1.0, width2, cosHalf * cosHalf);
	float masking = cosLight * sqrt(mix(cosEye * cosEye, 1.0, width2)) + cosEye * sqrt(mix(cosLight * cosLight, 1.0, width2));
	float highlight = 0.5 * width2 / max(spread * spread * (masking + 1e-6), 1e-20);
	vec3 fresnel = mix(s.headOn, vec3(1.0), fifthPower(1.0 - cosBounce));

	float grazing = roughness * (0.5 + 2.0 * cosBounce * cosBounce) - 1.0;
	float scatter = (1.0 + grazing * fifthPower(1.0 - cosLight)) * (1.0 + grazing * fifthPower(1.0 - cosEye))
		* (1.0 - max(fresnel.r, max(fresnel.g, fresnel.b)));

	return cosLight * (highlight * fresnel * s.specularRoughness.rgb + scatter * s.diffuseOpacity.rgb);
}
