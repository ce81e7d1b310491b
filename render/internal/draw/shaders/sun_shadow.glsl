// The sun's cascades lie side by side in one map, finest first. See sun.go.
const int CASCADES = 3;

uniform sampler2DShadow SunMap;
uniform vec2 SunTexelSize;
// Turns a position into the sun's frame, whose Z points at the sun.
uniform mat3 SunFrame;
// What each cascade covers in that frame: least x and y, greatest x and y.
uniform vec4 CascadeArea[CASCADES];
// The texel that the frame's origin falls on, and the texels in a metre.
uniform vec3 CascadeGrid[CASCADES];
// The depth at the frame's origin, and its change per metre toward the sun.
uniform vec2 SunDepth;

bool covers(vec4 area, vec2 point) {
	return all(greaterThan(point, area.xy)) && all(lessThan(point, area.zw));
}

float sunlight(vec3 position, vec3 normal) {
	vec3 point = SunFrame * position;
	vec3 facing = SunFrame * normal;
	vec3 grid = covers(CascadeArea[0], point.xy) ? CascadeGrid[0]
		: covers(CascadeArea[1], point.xy) ? CascadeGrid[1]
		: covers(CascadeArea[2], point.xy) ? CascadeGrid[2]
		: vec3(0.0);
	float lit = 1.0;
	if (grid.z > 0.0 && facing.z > 0.0) {
		point += facing * (clearance(facing, vec3(0.0, 0.0, 1.0)) / grid.z);
		float depth = min(SunDepth.x + SunDepth.y * point.z, 1.0);
		Taps taps = tapsAround(grid.xy + point.xy * grid.z, SunTexelSize);
		lit = blendTaps(taps, vec4(
			textureLod(SunMap, vec3(taps.low, depth), 0.0),
			textureLod(SunMap, vec3(taps.high.x, taps.low.y, depth), 0.0),
			textureLod(SunMap, vec3(taps.low.x, taps.high.y, depth), 0.0),
			textureLod(SunMap, vec3(taps.high, depth), 0.0)));
	}
	return lit;
}
