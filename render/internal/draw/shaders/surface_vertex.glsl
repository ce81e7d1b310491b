#define VARYING out
#include <instance>
#include <surface>
#include <surface_varyings>
#include <mapping>
#include <vertex_mapping>
#include <traced>
#include <vertex_hull>

layout(location = 7) in vec4 DiffuseOpacity;
layout(location = 8) in vec4 SpecularRoughness;
layout(location = 9) in vec4 EmissiveMetalness;

uniform mat3 LightFrame;
uniform vec3 LightOrigin;
uniform vec3 LightDiffuse;
uniform vec3 LightSpecular;
uniform vec4 Ambient;
#if PARAMETERS > 0
uniform vec4 Parameters[PARAMETERS];
#endif

void main() {
	vec3 fromEye = placeVertex();
	toEye = LightFrame * -lineOfSight(fromEye);
	vec3 squared = squaredScale();
	mat3 turn = LightFrame * mat3(AxisX / squared.x, AxisY / squared.y, AxisZ / squared.z);
	vertexPosition = LightFrame * (fromEye - LightOrigin);
#ifdef TRACED
	normalFrame = turn;
#else
	normal = normalize(turn * VertexNormal);
	// A coarse mesh would be in the shadow of a finer one of the same shape.
	vertexPosition += normal * Origin.w;
#endif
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
