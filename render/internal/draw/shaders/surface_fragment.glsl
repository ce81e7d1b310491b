#define VARYING in
#include <surface_varyings>
#include <reflectance>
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
	vec3 toLight = directionToLight();
	vec3 facing = normal * (inversesqrt(dot(normal, normal)) * (gl_FrontFacing ? 1.0 : -1.0));
	vec3 light = glow + reflected(facing, normalize(toEye), toLight) * strength(facing, toLight);
#ifdef FOG
	light = mix(light, FogColor * diffuseOpacity.a, fogAt(length(toEye)));
#endif
	color = vec4(light, diffuseOpacity.a);
}
