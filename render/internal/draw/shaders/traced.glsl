// A traced shape is drawn as a hull of a few triangles, in which each pixel finds the true surface.
#ifdef TRACED
// In the frame of the unit shape: the hull's point, and the line of sight to it.
invariant VARYING vec3 hullPoint;
invariant VARYING vec3 sight;
// Clip space's z and w at the hull's point, and their change along sight.
invariant VARYING vec4 depthLine;
#endif
