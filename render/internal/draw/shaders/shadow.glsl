uniform sampler2DShadow ShadowMap;

// How many texels to move a point off its surface, so that the filter does not
// find the surface in front of itself.
float clearance(float cosLight) {
#ifdef SOFT
	const float REACH = 2.8;
#else
	const float REACH = 1.6;
#endif
	return 0.5 + REACH * sqrt(max(1.0 - cosLight * cosLight, 0.0));
}

// unshaded returns the share of light that gets to a depth at a point of the map.
#ifdef SOFT
// Nine bilinear comparisons add up to a filter five texels wide. See Castaño,
// "Shadow Mapping Summary".
float unshaded(vec2 texel, float depth, vec2 texelSize) {
	vec2 corner = floor(texel + 0.5);
	vec2 f = texel + 0.5 - corner;
	vec2 weights[3] = vec2[](4.0 - 3.0 * f, vec2(7.0), 1.0 + 3.0 * f);
	vec2 offsets[3] = vec2[]((3.0 - 2.0 * f) / weights[0] - 2.5, (3.0 + f) / weights[1] - 0.5, f / weights[2] + 1.5);
	float sum = 0.0;
	for (int y = 0; y < 3; y++) {
		for (int x = 0; x < 3; x++) {
			vec2 at = (corner + vec2(offsets[x].x, offsets[y].y)) * texelSize;
			sum += weights[x].x * weights[y].y * texture(ShadowMap, vec3(at, max(depth, 0.0)));
		}
	}
	return sum / 144.0;
}
#else
// Four bilinear comparisons add up to a quadratic B-spline, three texels wide.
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
#endif
