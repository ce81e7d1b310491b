// Package collide finds where shapes touch.
//
// A [Space] holds placed shapes. Its broad phase keeps a [Pair] for any two whose
// padded bounds overlap, and [Space.Collide] turns a pair into a [Manifold]: one
// normal and up to four points. Curved shapes are never faceted.
//
// Planes, spheres and capsule pairs have closed forms. Other pairs take the first
// of these that gives an answer:
//
//  1. Shapes that have barely moved against each other keep their points (recycle.go).
//  2. The last normal still separates them, or leads to the new one: by clipping if
//     it belongs to a flat face (clip.go), else by Newton's method (refine.go).
//  3. The same, from the best face or, for boxes, pair of edges (axes.go).
//  4. The same, from what GJK and EPA find (gjk.go, epa.go).
//
// Steps 2 and 3 check their own answer, so a stale guess only costs time.
//
// A convex mesh is a hull, and goes the same way. Other meshes and terrains are
// surfaces (surface.go), met triangle by triangle by a convex shape (triangle.go)
// and feature by feature by another mesh (meshes.go).
//
// Nothing allocates once its buffers have grown, and every product that feeds a
// sum is wrapped in float64(), so results are the same on every processor.
package collide
