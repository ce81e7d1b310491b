#define VARYING out
#include <instance>
#include <mapping>
#include <vertex_mapping>

void main() {
	gl_Position = ViewProjection * vec4(positionFromEye(), 1.0);
	mapVertex();
}
