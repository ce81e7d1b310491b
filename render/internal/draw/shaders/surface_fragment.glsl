#include <reflectance>
#include <shadow_filter>
#ifdef SUN_SHADOW
#include <sun_shadow>
#endif
#ifdef LAMPS
#include <lamps>
#endif
#ifdef FOG
#include <fog>
#endif

uniform vec3 Ambient;
uniform vec3 ToSun;
uniform vec3 SunDiffuse;
uniform vec3 SunSpecular;
// The direction to the eye is xyz - w * position: xyz if orthographic, -position if not.
uniform vec4 ToEye;

in vec3 position;
in vec3 normal;
flat in vec4 diffuseOpacity;
flat in vec4 specularRoughness;
flat in vec4 emissiveMetalness;

out vec4 color;

void main() {
	float opacity = diffuseOpacity.a;
	float metalness = emissiveMetalness.a;

	Surface surface;
	surface.normal = normalize(gl_FrontFacing ? normal : -normal);
	surface.toEye = normalize(ToEye.xyz - ToEye.w * position);
	surface.cosEye = clamp(dot(surface.normal, surface.toEye), 0.0, 1.0);
	// Gazebo dims a transparent surface by its opacity twice.
	vec3 base = diffuseOpacity.rgb * opacity * opacity;
	surface.albedo = base * (1.0 - metalness);
	surface.specular = specularRoughness.rgb;
	surface.headOn = mix(vec3(0.03), base, metalness) * opacity;
	surface.roughness = specularRoughness.a;

	vec3 light = reflected(surface, ToSun, SunDiffuse, SunSpecular);
#ifdef SUN_SHADOW
	light *= sunlight(position, surface.normal);
#endif
#ifdef LAMPS
	light += reflectedLamps(surface, position);
#endif
	light += Ambient * surface.albedo / PI + emissiveMetalness.rgb;
#ifdef FOG
	light = mix(light, FogColor * opacity, fogAt(length(position)));
#endif
	color = vec4(light, opacity);
}
