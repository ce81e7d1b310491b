// A point or spot light, at the origin of its frame. The parameters are set in lamp.go.
#define RANGE parameters[0].x
#define FADE_PER_METRE parameters[0].y
#define LINEAR parameters[0].z
#define QUADRATIC parameters[0].w
#define COS_OUTER parameters[1].x
#define CONE_SCALE parameters[1].y
#define FALLOFF parameters[1].z
#define IS_CUBE parameters[1].w
#define FOCAL_LENGTH parameters[2].x
#define FACE_SIZE parameters[2].y
#define DEPTH_LINE parameters[2].zw

vec3 directionToLight() {
	float distance = max(length(position), 1e-6);
	vec3 toLight = -position / distance;
	if (distance >= RANGE || toLight.z <= COS_OUTER) {
		discard;
	}
	return toLight;
}

#ifdef SHADOW
float lamplight(vec3 facing, vec3 toLight, float distance, bool lit) {
	// A cube has a column for each axis, with the negative face in the lower row.
	vec3 size = abs(position) * IS_CUBE;
	bool alongX = size.x > max(size.y, size.z);
	bool alongY = !alongX && size.y > size.z;
	// The map's depth is along the face's axis, so a surface that is slanted to either needs clearance.
	float cosine = min(dot(facing, toLight), abs(alongX ? facing.x : alongY ? facing.y : facing.z));
	vec3 point = position + facing * (clearance(cosine) * distance / FOCAL_LENGTH);
	point = mix(mix(point, point.yzx, bvec3(alongX)), point.zxy, bvec3(alongY));
	vec2 face = vec2(float(alongX) + 2.0 * float(alongY), float(point.z > 0.0) * IS_CUBE);
	float perMetre = 1.0 / max(abs(point.z), 1e-6);
	vec2 seen = vec2(point.z > 0.0 ? -point.x : point.x, point.y) * perMetre;
	vec2 faces = 1.0 + vec2(2.0, 1.0) * IS_CUBE;
	return unshaded((face + 0.5) * FACE_SIZE + seen * FOCAL_LENGTH, DEPTH_LINE.x + DEPTH_LINE.y * perMetre, 1.0 / (faces * FACE_SIZE), lit);
}
#endif

float strength(vec3 facing, vec3 toLight, bool lit) {
	float distance = length(position);
	// Gazebo takes 0.5 for the constant term, whatever the file says.
	float share = pow(clamp((toLight.z - COS_OUTER) * CONE_SCALE, 1e-9, 1.0), FALLOFF)
		* (1.0 - distance * FADE_PER_METRE) / (0.5 + distance * (LINEAR + distance * QUADRATIC));
#ifdef SHADOW
	share *= lamplight(facing, toLight, distance, lit);
#endif
	return share;
}
