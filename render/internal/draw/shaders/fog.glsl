uniform vec3 FogColor;
// Linear fog: where it starts, and its growth per metre.
uniform vec2 FogRamp;
// Exponential fog: the factors of distance and of its square.
uniform vec2 FogDensity;

float fogAt(float distance) {
	float ramp = clamp((distance - FogRamp.x) * FogRamp.y, 0.0, 1.0);
	return max(ramp, 1.0 - exp(-distance * (FogDensity.x + distance * FogDensity.y)));
}
