uniform vec3 FogColor;
// Where linear fog starts and its growth per metre, then the factors of distance
// and of its square for exponential fog.
uniform vec4 Fog;

float fogAt(float distance) {
	float ramp = clamp((distance - Fog.x) * Fog.y, 0.0, 1.0);
	return max(ramp, 1.0 - exp(-distance * (Fog.z + distance * Fog.w)));
}
