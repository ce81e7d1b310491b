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
// Far from a shadow that is exactly 1, wherever the map's texels lie.
//
// Reading the map is most of a pixel's cost, so it is skipped unless it matters.
// Software OpenGL runs both sides of an `if`, but does leave a loop early.
#ifdef SOFT
uniform sampler2DShadow ShadowMap;

// Nine bilinear comparisons add up to a filter five texels wide. See Castaño,
// "Shadow Mapping Summary".
float unshaded(vec2 texel, float depth, vec2 texelSize, bool matters) {
	vec2 corner = floor(texel + 0.5);
	vec2 f = texel + 0.5 - corner;
	vec2 weights[3] = vec2[](4.0 - 3.0 * f, vec2(7.0), 1.0 + 3.0 * f);
	vec2 offsets[3] = vec2[]((3.0 - 2.0 * f) / weights[0] - 2.5, (3.0 + f) / weights[1] - 0.5, f / weights[2] + 1.5);
	float sum = 0.0;
	for (int y = 0; y < (matters ? 3 : 0); y++) {
		float offset = y == 0 ? offsets[0].y : y == 1 ? offsets[1].y : offsets[2].y;
		float weight = y == 0 ? weights[0].y : y == 1 ? weights[1].y : weights[2].y;
		for (int x = 0; x < 3; x++) {
			vec2 at = (corner + vec2(offsets[x].x, offset)) * texelSize;
			sum += weights[x].x * weight * (1.0 - textureLod(ShadowMap, vec3(at, max(depth, 0.0)), 0.0));
		}
	}
	return 1.0 - sum / 144.0;
}
#else
uniform sampler2D ShadowMap;

// A quadratic B-spline, three texels wide. Four bilinear comparisons would give the
// same, but software OpenGL reads sixteen texels for them.
float unshaded(vec2 texel, float depth, vec2 texelSize, bool matters) {
	vec2 nearest = floor(texel);
	vec2 f = texel - nearest;
	vec2 before = 0.5 * (1.0 - f) * (1.0 - f);
	vec2 after = 0.5 * f * f;
	vec2 middle = 1.0 - before - after;
	ivec2 corner = ivec2(nearest) - 1;
	depth = max(depth, 0.0);
	float shade = 0.0;
	for (int i = 0; i < (matters ? 9 : 0); i++) {
		int y = int(i > 2) + int(i > 5);
		int x = i - 3 * y;
		float weight = (x == 0 ? before.x : x == 1 ? middle.x : after.x) * (y == 0 ? before.y : y == 1 ? middle.y : after.y);
		shade += texelFetch(ShadowMap, corner + ivec2(x, y), 0).r > depth ? weight : 0.0;
	}
	return 1.0 - shade;
}
#endif
