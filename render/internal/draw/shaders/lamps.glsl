// Every light but the sun. See lampBlock in lamps.go.
struct Lamp {
	// For a directional light, position points at the light and isPlaced is 0.
	vec3 position;
	float isPlaced;
	vec3 diffuse;
	float range;
	vec3 specular;
	float fadePerMetre;
	vec3 aim;
	float cosOuter;
	vec3 attenuation;
	float falloff;
	float coneScale;
	float firstShadow;
	float shadowCount;
	float shadowTexel;
};

layout(std140) uniform LampBlock {
	Lamp Lamps[MAX_LAMPS];
	mat4 ShadowViews[MAX_SHADOW_VIEWS];
};
uniform int LampCount;

#ifdef LAMP_SHADOWS
uniform sampler2DArrayShadow LampMaps;
uniform float LampMapSize;

// Which of a point light's views holds a direction: +X, -X, +Y, -Y, +Z or -Z.
float cubeFace(vec3 direction) {
	vec3 size = abs(direction);
	vec3 negative = step(direction, vec3(0.0));
	return size.x >= max(size.y, size.z) ? negative.x : size.y >= size.z ? 2.0 + negative.y : 4.0 + negative.z;
}

float lamplight(Lamp lamp, vec3 position, vec3 normal, vec3 toLight, float distance) {
	vec3 point = position + normal * (clearance(normal, toLight) * lamp.shadowTexel * distance);
	float layer = lamp.firstShadow + (lamp.shadowCount > 1.0 ? cubeFace(point - lamp.position) : 0.0);
	vec4 clip = ShadowViews[int(layer)] * vec4(point, 1.0);
	vec3 mapped = 0.5 * clip.xyz / clip.w + 0.5;
	if (mapped.xy != clamp(mapped.xy, 0.0, 1.0) || clip.w <= 0.0) {
		return 1.0;
	}
	vec2 slice = vec2(layer, min(mapped.z, 1.0));
	Taps taps = tapsAround(mapped.xy * LampMapSize, vec2(1.0 / LampMapSize));
	return blendTaps(taps, vec4(
		texture(LampMaps, vec4(taps.low, slice)),
		texture(LampMaps, vec4(taps.high.x, taps.low.y, slice)),
		texture(LampMaps, vec4(taps.low.x, taps.high.y, slice)),
		texture(LampMaps, vec4(taps.high, slice))));
}
#endif

vec3 reflectedLamps(Surface surface, vec3 position) {
	vec3 sum = vec3(0.0);
	for (int i = 0; i < LampCount; i++) {
		vec3 toLight = Lamps[i].position - position * Lamps[i].isPlaced;
		float distance = max(length(toLight), 1e-6);
		toLight /= distance;
		float intoCone = -dot(toLight, Lamps[i].aim) - Lamps[i].cosOuter;
		if (distance < Lamps[i].range && intoCone > 0.0) {
			Lamp lamp = Lamps[i];
			float strength = pow(min(intoCone * lamp.coneScale, 1.0), lamp.falloff)
				* (1.0 - distance * lamp.fadePerMetre)
				/ dot(lamp.attenuation, vec3(1.0, distance, distance * distance));
#ifdef LAMP_SHADOWS
			if (lamp.shadowCount > 0.0) {
				strength *= lamplight(lamp, position, surface.normal, toLight, distance);
			}
#endif
			sum += strength * reflected(surface, toLight, lamp.diffuse, lamp.specular);
		}
	}
	return sum;
}
