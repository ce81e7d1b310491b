// What the surface shader's vertices hand to its pixels, for one light.
//
// Software OpenGL spends as long on a pixel's load of one uniform as on dozens of
// multiplications, while flat inputs are nearly free. So the pixels read no
// uniforms: the vertices work out what they can, and relay the rest.

// In the light's frame, whose -Z is the way that the light shines.
VARYING vec3 vertexPosition;
VARYING vec3 toEye;
#ifdef TRACED
// Turns a normal of the unit shape.
flat VARYING mat3 normalFrame;
#else
VARYING vec3 normal;
#endif

#ifdef TEXTURED
flat VARYING Material relayedMaterial;
flat VARYING Light relayedLight;
#else
flat VARYING Surface surface;
#endif

#if PARAMETERS > 0
// What these mean is up to sun.glsl or lamp.glsl.
flat VARYING vec4 parameters[PARAMETERS];
#endif
