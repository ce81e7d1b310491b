// Package raycast finds where rays meet the visuals of a world, on the processor and
// with no OpenGL. Lidars use it, and so can a plugin's own range finder:
//
//	scene := raycast.Open(setup.Entities.View()) // in Configure, with scene.Close() in Close
//	...
//	scene.Update()
//	scene.Cast(raycast.Eye{Pose: component.WorldPose(view, sensor), Far: 5, Mask: math.MaxUint32}, rays, hits)
//
// Primitive shapes are exact. Results depend only on the entities and the rays.
package raycast
