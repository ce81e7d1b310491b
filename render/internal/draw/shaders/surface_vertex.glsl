#define VARYING out
#include <instance>
#include <surface_varyings>

layout(location = 1) in vec3 VertexNormal;
layout(location = 6) in vec4 DiffuseOpacity;
layout(location = 7) in vec4 SpecularRoughness;
layout(location = 8) in vec4 EmissiveMetalness;

// The camera's axis if it is orthographic, or else zero.
uniform vec3 ParallelRays;
uniform mat3 LightFrame;
uniform vec3 LightOrigin;
uniform vec3 LightDiffuse;
uniform vec3 LightSpecular;
// The ambient light, and 1, in the first pass. Zero in those that add to it.
uniform vec4 Ambient;
#if PARAMETERS > 0
uniform vec4 Parameters[PARAMETERS];
#endif

const float PI = 3.14159265;

void main() {
	vec3 fromEye = positionFromEye();
	gl_Position = ViewProjection * vec4(fromEye, 1.0);
	toEye = LightFrame * -(ParallelRays == vec3(0.0) ? fromEye : ParallelRays * dot(ParallelRays, fromEye));
	// The axes are perpendicular, so this is the inverse transpose.
	vec3 squaredScale = vec3(dot(AxisX, AxisX), dot(AxisY, AxisY), dot(AxisZ, AxisZ));
	normal = LightFrame * normalize(mat3(AxisX, AxisY, AxisZ) * (VertexNormal / squaredScale));
	// A coarse mesh would be in the shadow of a finer one of the same shape.
	position = LightFrame * (fromEye - LightOrigin) + normal * Origin.w;

	float opacity = DiffuseOpacity.a;
	float metalness = EmissiveMetalness.a;
	float roughness = SpecularRoughness.a;
	// Gazebo dims a transparent surface by its opacity twice.
	vec3 base = DiffuseOpacity.rgb * opacity * opacity;
	vec3 albedo = base * (1.0 - metalness);
	diffuseOpacity = vec4(albedo * LightDiffuse * mix(1.0, 1.0 / 1.51, roughness), opacity);
	specularRoughness = vec4(SpecularRoughness.rgb * LightSpecular, roughness);
	headOn = mix(vec3(0.03), base, metalness) * opacity;
	glow = Ambient.rgb * albedo / PI + Ambient.a * EmissiveMetalness.rgb;
#if PARAMETERS > 0
	parameters = Parameters;
#endif
}
