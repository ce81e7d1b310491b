#include <instance>

layout(location = 1) in vec3 VertexNormal;
layout(location = 6) in vec4 DiffuseOpacity;
layout(location = 7) in vec4 SpecularRoughness;
layout(location = 8) in vec4 EmissiveMetalness;

out vec3 position;
out vec3 normal;
flat out vec4 diffuseOpacity;
flat out vec4 specularRoughness;
flat out vec4 emissiveMetalness;

void main() {
	position = positionFromEye();
	// The axes are perpendicular, so this is the inverse transpose.
	vec3 squaredScale = vec3(dot(AxisX, AxisX), dot(AxisY, AxisY), dot(AxisZ, AxisZ));
	normal = normalize(mat3(AxisX, AxisY, AxisZ) * (VertexNormal / squaredScale));
	diffuseOpacity = DiffuseOpacity;
	specularRoughness = SpecularRoughness;
	emissiveMetalness = EmissiveMetalness;
	gl_Position = ViewProjection * vec4(position, 1.0);
}
