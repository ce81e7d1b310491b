package sdf

import "github.com/pergola-sim/pergola/server/xmlfile"

// AddedMass is the inertia of the fluid that a link must move aside: a symmetric matrix
// about the link's origin. Rows and columns are travel along x, y and z, then turns about them.
type AddedMass [6][6]float64

// readAddedMass returns nil if the link has no <fluid_added_mass>.
func readAddedMass(link *xmlfile.Reader) *AddedMass {
	inertial := link.Child("inertial")
	if !inertial.Has("fluid_added_mass") {
		return nil
	}
	const motions = "xyzpqr"
	r, added := inertial.Child("fluid_added_mass"), &AddedMass{}
	for i := range motions {
		for k := i; k < len(motions); k++ {
			added[i][k] = r.Float(motions[i:i+1]+motions[k:k+1], 0)
			added[k][i] = added[i][k]
		}
	}
	return added
}
