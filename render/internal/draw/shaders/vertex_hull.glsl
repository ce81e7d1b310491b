// The camera's axis if it is orthographic, or else zero.
uniform vec3 ParallelRays;

// lineOfSight runs from the plane of the eye to a position.
vec3 lineOfSight(vec3 fromEye) {
	return ParallelRays == vec3(0.0) ? fromEye : ParallelRays * dot(ParallelRays, fromEye);
}

#ifdef TRACED
// The factors of clip space's z and w in a depth.
uniform vec2 DepthRange;

vec3 toShape(vec3 direction) {
	return direction * mat3(AxisX, AxisY, AxisZ) / squaredScale();
}

vec3 hullCorner() {
#ifdef SPHERE
	// A square through the centre, which faces the eye and just holds the outline.
	vec3 toEye = -toShape(lineOfSight(Origin.xyz - Eye));
	float size = ParallelRays == vec3(0.0) ? inversesqrt(1.0 - 1.0 / dot(toEye, toEye)) : 1.0;
	toEye = normalize(toEye);
	vec3 right = normalize(cross(abs(toEye.z) < 0.7 ? vec3(0.0, 0.0, 1.0) : vec3(1.0, 0.0, 0.0), toEye));
	return 2.0 * size * (VertexPosition.x * right + VertexPosition.y * cross(toEye, right));
#else
	return VertexPosition * vec3(2.0, 2.0, 1.0);
#endif
}

vec2 depthOf(vec4 clip) {
	return vec2(dot(DepthRange, clip.zw), clip.w);
}

// placeVertex sets gl_Position, and returns the position relative to the eye.
vec3 placeVertex() {
	hullPoint = hullCorner();
	vec3 fromEye = mat3(AxisX, AxisY, AxisZ) * hullPoint + (Origin.xyz - Eye);
	vec4 clip = ViewProjection * vec4(fromEye, 1.0);
	gl_Position = clip;
	sight = toShape(lineOfSight(fromEye));
	depthLine = vec4(depthOf(clip), depthOf(ViewProjection * vec4(lineOfSight(fromEye), 0.0)));
	return fromEye;
}
#else
vec3 placeVertex() {
	vec3 fromEye = positionFromEye();
	gl_Position = ViewProjection * vec4(fromEye, 1.0);
	return fromEye;
}
#endif
