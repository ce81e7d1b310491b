struct Material {
	vec4 diffuseOpacity;
	vec4 specularRoughness;
	vec4 emissiveMetalness;
};

struct Light {
	vec3 diffuse;
	vec3 specular;
	// The ambient light, and 1, in the first pass. Zero in those that add to it.
	vec4 ambient;
};

// A material under a light.
struct Surface {
	vec4 diffuseOpacity;
	vec4 specularRoughness;
	// The share of light that is mirrored head on.
	vec3 headOn;
	// Ambient and emitted light.
	vec3 glow;
};

Surface surfaceOf(Material material, Light light) {
	const float PI = 3.14159265;
	float opacity = material.diffuseOpacity.a;
	float metalness = material.emissiveMetalness.a;
	float roughness = material.specularRoughness.a;
	// Gazebo dims a transparent surface by its opacity twice.
	vec3 base = material.diffuseOpacity.rgb * opacity * opacity;
	vec3 albedo = base * (1.0 - metalness);
	return Surface(
		vec4(albedo * light.diffuse * mix(1.0, 1.0 / 1.51, roughness), opacity),
		vec4(material.specularRoughness.rgb * light.specular, roughness),
		mix(vec3(0.03), base, metalness) * opacity,
		light.ambient.rgb * albedo / PI + light.ambient.a * material.emissiveMetalness.rgb);
}
