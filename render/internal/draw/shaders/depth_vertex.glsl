#include <instance>

void main() {
	gl_Position = ViewProjection * vec4(positionFromEye(), 1.0);
}
