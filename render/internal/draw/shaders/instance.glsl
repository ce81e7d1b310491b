// The attributes that place one instance of a mesh. See instance in batches.go.
layout(location = 0) in vec3 VertexPosition;
layout(location = 2) in vec3 AxisX;
layout(location = 3) in vec3 AxisY;
layout(location = 4) in vec3 AxisZ;
layout(location = 5) in vec3 Origin;

// ViewProjection takes positions relative to Eye, which keeps their digits far from the origin.
uniform mat4 ViewProjection;
uniform vec3 Eye;

vec3 positionFromEye() {
	return mat3(AxisX, AxisY, AxisZ) * VertexPosition + (Origin - Eye);
}
