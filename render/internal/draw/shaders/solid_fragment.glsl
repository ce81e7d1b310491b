flat in vec4 paint;
in vec3 normal;
in vec3 toLight;
out vec4 color;

void main() {
	float facing = max(dot(normalize(normal), normalize(toLight)), 0.0);
	color = vec4(paint.rgb * paint.a * mix(0.2, 1.0, facing * facing), paint.a);
}
