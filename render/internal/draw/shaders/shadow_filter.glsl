// Four bilinear comparisons that add up to a smooth filter three texels wide,
// after Castaño, "Shadow Mapping Summary".
struct Taps {
	// The taps lie at the four pairings of these coordinates.
	vec2 low, high;
	vec2 highWeight;
};

Taps tapsAround(vec2 texel, vec2 texelSize) {
	vec2 nearest = floor(texel);
	vec2 f = texel - nearest;
	// Quadratic B-spline weights of the texels on either side; the middle one is shared.
	vec2 before = 0.5 * (1.0 - f) * (1.0 - f);
	vec2 after = 0.5 * f * f;
	vec2 highWeight = 0.25 + 0.5 * f;
	return Taps(
		(nearest + 0.5 - before / (1.0 - highWeight)) * texelSize,
		(nearest + 0.5 + after / highWeight) * texelSize,
		highWeight);
}

float blendTaps(Taps taps, vec4 lit) {
	vec2 rows = mix(lit.xz, lit.yw, taps.highWeight.x);
	return mix(rows.x, rows.y, taps.highWeight.y);
}

// How many texels to move a point off its surface, so that the filter does not
// find the surface in front of itself.
float clearance(vec3 normal, vec3 toLight) {
	float cosine = dot(normal, toLight);
	return 0.5 + 1.6 * sqrt(max(1.0 - cosine * cosine, 0.0));
}
