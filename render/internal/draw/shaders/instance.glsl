#include <vertex>

// The attributes that place one instance of a mesh. See instance in instances.go.
layout(location = 3) in vec3 AxisX;
layout(location = 4) in vec3 AxisY;
layout(location = 5) in vec3 AxisZ;
// w is how far the facets may lie from the true surface.
layout(location = 6) in vec4 Origin;

// ViewProjection takes positions relative to Eye, which keeps their digits far from the origin.
uniform mat4 ViewProjection;
uniform vec3 Eye;

// Each light's pass must find a surface at the very depth that the first pass left.
invariant gl_Position;

// The axes are perpendicular, so dividing by this turns their transpose into their inverse.
vec3 squaredScale() {
	return vec3(dot(AxisX, AxisX), dot(AxisY, AxisY), dot(AxisZ, AxisZ));
}

vec3 positionFromEye() {
	return mat3(AxisX, AxisY, AxisZ) * VertexPosition + (Origin.xyz - Eye);
}
