uniform sampler2D AlbedoMap;
uniform sampler2D EmissiveMap;
uniform sampler2D LightMap;
uniform sampler2D NormalMap;
uniform sampler2D RoughnessMap;
uniform sampler2D MetalnessMap;

#if LAYERS > 0
uniform sampler2D LayerMap[LAYERS];
// For each layer of a heightmap: its repeats in a metre, and the heights between which it fades in.
uniform vec3 Layers[LAYERS];
#endif

Surface texturedSurface() {
	Material material = relayedMaterial;
	Light light = relayedLight;
	vec2 uv = texcoord.xy;
	vec4 albedo = vec4(1.0);
#ifdef HAS_AlbedoMap
	albedo = texture(AlbedoMap, uv);
#endif
#include <terrain_layer> [LAYERS]
	material.diffuseOpacity.rgb *= albedo.rgb;
#ifdef HAS_EmissiveMap
	material.emissiveMetalness.rgb *= texture(EmissiveMap, uv).rgb;
#endif
#ifdef HAS_LightMap
	light.ambient.rgb += light.ambient.a * texture(LightMap, uv).rgb;
#endif
#ifdef HAS_RoughnessMap
	material.specularRoughness.a *= texture(RoughnessMap, uv).g;
#endif
#ifdef HAS_MetalnessMap
	material.emissiveMetalness.a *= texture(MetalnessMap, uv).b;
#endif
#ifdef CUTOUT
	if (albedo.a < alphaCutoff) {
		discard;
	}
#endif
	return surfaceOf(material, light);
}

// Meshes carry no tangents: they follow from how the texture lies in the picture.
// See Schüler, "Normal Mapping Without Precomputed Tangents".
vec3 bumped(vec3 facing) {
#ifdef HAS_NormalMap
	vec3 acrossY = cross(dFdy(position), facing);
	vec3 acrossX = cross(facing, dFdx(position));
	vec2 perX = dFdx(texcoord.xy);
	vec2 perY = dFdy(texcoord.xy);
	vec3 right = acrossY * perX.x + acrossX * perY.x;
	vec3 up = -(acrossY * perX.y + acrossX * perY.y);
	vec2 slope = (2.0 * texture(NormalMap, texcoord.xy).xy - 1.0)
		* inversesqrt(max(vec2(dot(right, right), dot(up, up)), 1e-36))
		* sign(dot(acrossY, dFdx(position)));
	vec3 tilt = slope.x * right + slope.y * up;
	return normalize(tilt + facing * sqrt(max(1.0 - dot(tilt, tilt), 1e-4)));
#else
	return facing;
#endif
}
