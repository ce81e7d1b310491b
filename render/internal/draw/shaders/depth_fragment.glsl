#define VARYING in
#include <mapping>
#include <traced>
#include <trace>

uniform sampler2D AlbedoMap;

void main() {
#ifdef TRACED
	vec3 outward;
	trace(outward);
#endif
#ifdef CUTOUT
	if (texture(AlbedoMap, texcoord.xy).a < alphaCutoff) {
		discard;
	}
#endif
}
