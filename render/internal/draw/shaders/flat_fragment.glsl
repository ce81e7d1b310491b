in vec4 paint;
// In pixels: the offset from the middle, along and across, and half the length and width.
// A negative length asks for square ends.
in vec4 stroke;
out vec4 color;

void main() {
	float beyond = abs(stroke.x) - abs(stroke.z);
	float roundEnded = length(vec2(max(beyond, 0.0), stroke.y)) - stroke.w;
	float squareEnded = max(beyond, abs(stroke.y) - stroke.w);
	color = paint * clamp(0.5 - (stroke.z < 0.0 ? squareEnded : roundEnded), 0.0, 1.0);
}
