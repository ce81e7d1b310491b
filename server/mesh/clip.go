package mesh

// Clip is an animation that has been fitted to the skeleton of a skin.
type Clip struct {
	skeleton *Skeleton
}

// Matrices appends a transform for each joint of the skin at a time, in seconds. A
// vertex is drawn at the sum of its joints' transforms of it, weighted by their shares.
func (c *Clip) Matrices(matrices []Transform, _ float64) []Transform {
	for range c.skeleton.Joints {
		matrices = append(matrices, Identity())
	}
	return matrices
}
