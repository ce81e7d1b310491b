#define VARYING in
#include <surface>
#include <surface_varyings>
#include <mapping>
#include <traced>
#include <trace>
#include <reflectance>

// The surface's point, in the light's frame.
vec3 position;

#ifdef TEXTURED
#include <textures>
#endif
#ifdef SHADOW
#include <shadow>
#endif
#ifdef LAMP
#include <lamp>
#else
#include <sun>
#endif
#ifdef FOG
#include <fog>
#endif

out vec4 color;

void main() {
#ifdef TRACED
	vec3 outward;
	float beyondHull = trace(outward);
	position = vertexPosition - beyondHull * toEye;
	vec3 facing = normalize(normalFrame * outward);
#else
	const float beyondHull = 0.0;
	position = vertexPosition;
	vec3 facing = normal * (inversesqrt(dot(normal, normal)) * (gl_FrontFacing ? 1.0 : -1.0));
#endif
#ifdef TEXTURED
	// Textures need the neighbouring pixels, so they come before a lamp may discard any.
	vec3 shading = bumped(facing);
	Surface surface = texturedSurface();
#else
	vec3 shading = facing;
#endif
	vec3 toLight = directionToLight();
	vec3 light = surface.glow + reflected(surface, shading, normalize(toEye), toLight) * strength(facing, toLight, dot(shading, toLight) > 0.0);
#ifdef FOG
	light = mix(light, FogColor * surface.diffuseOpacity.a, fogAt(length(toEye) * (1.0 + beyondHull)));
#endif
	color = vec4(light, surface.diffuseOpacity.a);
}
