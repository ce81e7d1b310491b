// How a surface reflects one light, as in Gazebo: a GGX highlight with Smith's
// height-correlated masking over Burley's diffuse term, both from Lagarde and
// de Rousiers, "Moving Frostbite to Physically Based Rendering".

const float PI = 3.14159265;

struct Surface {
	vec3 normal;
	vec3 toEye;
	float cosEye;
	vec3 albedo;
	vec3 specular;
	// The share of light that is mirrored head on.
	vec3 headOn;
	float roughness;
};

float fifthPower(float x) {
	float squared = x * x;
	return squared * squared * x;
}

vec3 reflected(Surface s, vec3 toLight, vec3 lightDiffuse, vec3 lightSpecular) {
	vec3 halfway = toLight + s.toEye;
	halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
	float cosLight = clamp(dot(s.normal, toLight), 0.0, 1.0);
	float cosHalf = clamp(dot(s.normal, halfway), 0.0, 1.0);
	float cosBounce = clamp(dot(s.toEye, halfway), 0.0, 1.0);

	float width = max(s.roughness * s.roughness, 0.001);
	float width2 = width * width;
	float spread = cosHalf * cosHalf * (width2 - 1.0) + 1.0;
	float masking = cosLight * sqrt(mix(s.cosEye * s.cosEye, 1.0, width2))
		+ s.cosEye * sqrt(mix(cosLight * cosLight, 1.0, width2));
	float highlight = 0.5 * width2 / max(spread * spread * (masking + 1e-6), 1e-20);
	vec3 fresnel = mix(s.headOn, vec3(1.0), fifthPower(1.0 - cosBounce));

	float grazing = s.roughness * (0.5 + 2.0 * cosBounce * cosBounce) - 1.0;
	float scatter = (1.0 + grazing * fifthPower(1.0 - cosLight)) * (1.0 + grazing * fifthPower(1.0 - s.cosEye))
		* mix(1.0, 1.0 / 1.51, s.roughness)
		* (1.0 - max(fresnel.r, max(fresnel.g, fresnel.b)));

	return cosLight * (highlight * fresnel * s.specular * lightSpecular + scatter * s.albedo * lightDiffuse);
}
