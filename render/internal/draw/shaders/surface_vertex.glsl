#define VARYING out
#include <instance>
#include <surface>
#include <surface_varyings>
#include <mapping>
#include <vertex_mapping>

layout(location = 7) in vec4 DiffuseOpacity;
layout(location = 8) in vec4 SpecularRoughness;
layout(location = 9) in vec4 EmissiveMetalness;

// The camera's axis if it is orthographic, or else zero.
uniform vec3 ParallelRays;
uniform mat3 LightFrame;
uniform vec3 LightOrigin;
uniform vec3 LightDiffuse;
uniform vec3 LightSpecular;
uniform vec4 Ambient;
#if PARAMETERS > 0
uniform vec4 Parameters[PARAMETERS];
#endif

void main() {
	vec3 fromEye = positionFromEye();
	gl_Position = ViewProjection * vec4(fromEye, 1.0);
	toEye = LightFrame * -(ParallelRays == vec3(0.0) ? fromEye : ParallelRays * dot(ParallelRays, fromEye));
	// The axes are perpendicular, so this is the inverse transpose.
	vec3 squaredScale = vec3(dot(AxisX, AxisX), dot(AxisY, AxisY), dot(AxisZ, AxisZ));
	normal = LightFrame * normalize(mat3(AxisX, AxisY, AxisZ) * (VertexNormal / squaredScale));
	// A coarse mesh would be in the shadow of a finer one of the same shape.
	position = LightFrame * (fromEye - LightOrigin) + normal * Origin.w;
	mapVertex();

	Material material = Material(DiffuseOpacity, SpecularRoughness, EmissiveMetalness);
	Light light = Light(LightDiffuse, LightSpecular, Ambient);
#ifdef TEXTURED
	relayedMaterial = material;
	relayedLight = light;
#else
	surface = surfaceOf(material, light);
#endif
#if PARAMETERS > 0
	parameters = Parameters;
#endif
}
