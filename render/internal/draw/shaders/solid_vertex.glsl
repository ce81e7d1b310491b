// An overlay's solid, which is lit from the viewer.
#include <instance>

layout(location = 7) in vec4 DiffuseOpacity;

// The camera's axis if it is orthographic, or else zero.
uniform vec3 ParallelRays;
// A pixel's width at distance d is x + y * d.
uniform vec2 PixelSize;

flat out vec4 paint;
out vec3 normal;
out vec3 toLight;

void main() {
	vec3 position = positionFromEye();
	vec3 toEye = -normalize(ParallelRays == vec3(0.0) ? position : ParallelRays);
	// Moving along the line of sight wins over a visual of the same shape.
	position += toEye * (PixelSize.x + PixelSize.y * length(position));
	gl_Position = ViewProjection * vec4(position, 1.0);
	normal = normalize(mat3(AxisX, AxisY, AxisZ) * (VertexNormal / squaredScale()));
	// From a little above, so that no two faces of a box are alike.
	toLight = toEye + vec3(0.1, 0.2, 0.45);
	paint = DiffuseOpacity;
}
