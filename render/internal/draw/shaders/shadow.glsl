uniform sampler2DShadow ShadowMap;

// How many texels to move a point off its surface, so that the filter does not
// find the surface in front of itself.
float clearance(float cosLight) {
	return 0.5 + 1.6 * sqrt(max(1.0 - cosLight * cosLight, 0.0));
}

// The share of light that gets to a depth at a point of the map. Four bilinear
// comparisons add up to a quadratic B-spline, three texels wide.
float unshaded(vec2 texel, float depth, vec2 texelSize) {
	vec2 nearest = floor(texel);
	vec2 f = texel - nearest;
	vec2 weight = 0.25 + 0.5 * f;
	vec2 low = (nearest + 0.5 - 0.5 * (1.0 - f) * (1.0 - f) / (1.0 - weight)) * texelSize;
	vec2 high = (nearest + 0.5 + 0.5 * f * f / weight) * texelSize;
	depth = max(depth, 0.0);
	return mix(
		mix(texture(ShadowMap, vec3(low, depth)), texture(ShadowMap, vec3(high.x, low.y, depth)), weight.x),
		mix(texture(ShadowMap, vec3(low.x, high.y, depth)), texture(ShadowMap, vec3(high, depth)), weight.x),
		weight.y);
}
