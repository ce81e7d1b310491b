#define VARYING in
#include <mapping>

uniform sampler2D AlbedoMap;

void main() {
#ifdef CUTOUT
	if (texture(AlbedoMap, texcoord.xy).a < alphaCutoff) {
		discard;
	}
#endif
}
