package sdf

import (
	"github.com/pergola-sim/pergola/server/internal/mass"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// defaultDensity is that of water, in kg/m³.
const defaultDensity = 1000

func defaultInertial() Inertial {
	return Inertial{Mass: 1, Pose: spatial.Identity(), Inertia: spatial.Diagonal(spatial.V(1, 1, 1))}
}

func readInertial(link *xmlfile.Reader, collisions []*Collision) Inertial {
	r := link.Child("inertial")
	if r.BoolAttr("auto", false) {
		return autoInertial(link, collisions)
	}
	if ref := attrReference(r.Child("pose"), "relative_to"); ref.name != "" {
		r.Report(ref.place.Notef("relative_to is ignored, as in Gazebo: the <pose> of an <inertial> is relative to its link"))
	}
	return Inertial{Mass: readNonNegative(r, "mass", 1), Pose: readPose(r), Inertia: readInertia(r.Child("inertia"))}
}

func readInertia(r *xmlfile.Reader) spatial.Mat3 {
	xy, xz, yz := r.Float("ixy", 0), r.Float("ixz", 0), r.Float("iyz", 0)
	inertia := spatial.Mat3{
		X: spatial.V(r.Float("ixx", 1), xy, xz),
		Y: spatial.V(xy, r.Float("iyy", 1), yz),
		Z: spatial.V(xz, yz, r.Float("izz", 1)),
	}
	if isPossible(inertia) {
		return inertia
	}
	r.Report(r.Element().Place().Errorf("<inertia> is impossible for a real body: ixx %g, iyy %g, izz %g, ixy %g, ixz %g, iyz %g",
		inertia.X.X, inertia.Y.Y, inertia.Z.Z, xy, xz, yz).
		Advise(`no principal moment may be negative or exceed the sum of the other two; correct it, or use <inertial auto="true">`))
	return defaultInertial().Inertia
}

// autoInertial fills a link's collisions with matter. A <mass> scales the result.
func autoInertial(link *xmlfile.Reader, collisions []*Collision) Inertial {
	r := link.Child("inertial")
	place := r.Element().Place()
	if len(collisions) == 0 {
		r.Report(place.Errorf(`<inertial auto="true"> needs a <collision> in its link`))
		return defaultInertial()
	}
	if r.Has("pose") || r.Has("inertia") {
		r.Report(place.Notef(`<pose> and <inertia> are ignored in <inertial auto="true">, as in Gazebo`))
	}
	total := mass.Combine(collisionMasses(link, collisions))
	if total.Mass == 0 {
		total = defaultInertial()
	}
	if r.Has("mass") {
		given := readNonNegative(r, "mass", total.Mass)
		total.Mass, total.Inertia = given, total.Inertia.Scale(given/total.Mass)
	}
	if !total.Inertia.IsFinite() || !total.Pose.IsFinite() {
		r.Report(place.Errorf(`<inertial auto="true"> overflows: expected a smaller <mass> or <density>`))
		return defaultInertial()
	}
	return total
}

func collisionMasses(link *xmlfile.Reader, collisions []*Collision) []Inertial {
	linkDensity := readDensity(link.Child("inertial"), defaultDensity)
	var parts []Inertial
	for i, r := range link.Children("collision") {
		part := collisions[i].Geometry.Solid(readDensity(r, linkDensity))
		if part.Mass == 0 {
			r.Report(r.Element().Place().Warningf(`<collision> has no volume that Pergola can measure, and is left out of <inertial auto="true">`).
				Advise("give the link a <mass> and an <inertia>"))
			continue
		}
		part.Pose = collisions[i].Pose.Mul(part.Pose)
		parts = append(parts, part)
	}
	return parts
}

func readDensity(r *xmlfile.Reader, fallback float64) float64 {
	density := r.Float("density", fallback)
	if density <= 0 {
		r.Report(r.Place("density").Errorf("<density> must be above 0, found %g", density))
		return fallback
	}
	return density
}

// checkMassless refuses a free link on which a force would have no finite effect.
// With a joint, a link may borrow mass from its neighbours.
func (l *loading) checkMassless() {
	for _, link := range l.massless {
		if !link.jointed {
			link.r.Report(link.r.Place("inertial").Errorf("<inertial> of a free link needs a <mass> and moments of <inertia> above 0").
				Advise("correct it, or make the model <static>"))
		}
	}
}
