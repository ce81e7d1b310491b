#define VARYING in
#include <surface>
#include <surface_varyings>
#include <mapping>
#include <reflectance>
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
	vec3 facing = normal * (inversesqrt(dot(normal, normal)) * (gl_FrontFacing ? 1.0 : -1.0));
#ifdef TEXTURED
	// Textures need the neighbouring pixels, so they come before a lamp may discard any.
	vec3 shading = bumped(facing);
	Surface surface = texturedSurface();
#else
	vec3 shading = facing;
#endif
	vec3 toLight = directionToLight();
	vec3 light = surface.glow + reflected(surface, shading, normalize(toEye), toLight) * strength(facing, toLight);
#ifdef FOG
	light = mix(light, FogColor * surface.diffuseOpacity.a, fogAt(length(toEye)));
#endif
	color = vec4(light, surface.diffuseOpacity.a);
}
