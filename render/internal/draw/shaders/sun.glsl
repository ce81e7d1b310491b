// A directional light. Its cascades lie side by side in one map, finest first.
// The parameters are set in sun.go.

vec3 directionToLight() {
	return vec3(0.0, 0.0, 1.0);
}

#ifdef SHADOW
// A cascade's area is its least x and y, and then its greatest.
bool covers(vec4 area) {
	vec2 inside = min(position.xy - area.xy, area.zw - position.xy);
	return min(inside.x, inside.y) > 0.0;
}

float strength(vec3 facing, vec3 toLight, bool lit) {
	// A cascade's grid is the texel that the frame's origin falls on, and the texels in a metre.
	vec3 grid = mix(vec3(0.0), parameters[5].xyz, bvec3(covers(parameters[4])));
	grid = mix(grid, parameters[3].xyz, bvec3(covers(parameters[2])));
	grid = mix(grid, parameters[1].xyz, bvec3(covers(parameters[0])));
	vec2 texelSize = parameters[6].xy;
	vec2 depthLine = parameters[6].zw;

	vec3 point = position + facing * (clearance(facing.z) / max(grid.z, 1e-6));
	return unshaded(grid.xy + point.xy * grid.z, depthLine.x + depthLine.y * point.z, texelSize, lit && grid.z > 0.0);
}
#else
float strength(vec3 facing, vec3 toLight, bool lit) {
	return 1.0;
}
#endif
