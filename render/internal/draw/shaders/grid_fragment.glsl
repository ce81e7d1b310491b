in float offLine;
out vec4 color;

const float GREY = 0.12;
const float OPACITY = 0.7;

void main() {
	float metresPerPixel = max(length(vec2(dFdx(offLine), dFdy(offLine))), 1e-9);
	float coverage = max(1.0 - abs(offLine) / metresPerPixel, 0.0);
	// Lines only a few pixels apart would merge into a dark band.
	float opacity = OPACITY * coverage * clamp(0.2 / metresPerPixel, 0.0, 1.0);
	color = vec4(vec3(GREY) * opacity, opacity);
}
