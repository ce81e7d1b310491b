#ifdef TRACED
// trace finds where the line of sight enters the shape, in lengths of sight from
// the hull, and the normal there in the shape's frame. It sets the pixel's depth.
float trace(out vec3 outward) {
#ifdef SPHERE
	vec3 across = vec3(1.0);
#else
	vec3 across = vec3(1.0, 1.0, 0.0);
#endif
	vec3 from = hullPoint * across;
	vec3 along = sight * across;
	float perSquare = 1.0 / max(dot(along, along), 1e-20);
	float closest = -dot(from, along) * perSquare;
	vec3 miss = from + closest * along;
	float inside = 1.0 - dot(miss, miss);
	float halfChord = sqrt(max(inside, 0.0) * perSquare);
	float entry = closest - halfChord;
	outward = miss - halfChord * along;
	bool missed = inside < 0.0;
#ifndef SPHERE
	// The hull's ends are the cylinder's, so a line that starts within the tube starts on one.
	bool onEnd = entry < 0.0 && abs(hullPoint.z) > 0.4999;
	outward = onEnd ? vec3(0.0, 0.0, hullPoint.z) : outward;
	entry = max(entry, 0.0);
	missed = missed || (onEnd ? closest + halfChord < 0.0 : abs(hullPoint.z + entry * sight.z) > 0.5);
#endif
	if (missed) {
		discard;
	}
	vec2 depth = depthLine.xy + entry * depthLine.zw;
	gl_FragDepth = depth.x / depth.y;
	return entry;
}
#endif
