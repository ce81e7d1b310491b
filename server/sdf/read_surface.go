package sdf

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func (l *loading) readSurface(link *frame, r *xmlfile.Reader) Surface {
	s := DefaultSurface()
	if r.Element() == nil {
		return s
	}
	ode := r.Child("friction").Child("ode")
	s.Mu = readFriction(ode, "mu", s.Mu)
	// The specification's default is 1, but files count on Gazebo, which copies mu.
	s.Mu2 = readFriction(ode, "mu2", s.Mu)
	s.Slip1, s.Slip2 = readClamped(ode, "slip1", 0, math.MaxFloat64), readClamped(ode, "slip2", 0, math.MaxFloat64)
	s.FrictionDirection, s.FrictionFrame = l.readFrictionDirection(link, ode)
	s.Restitution = readWithin(r.Child("bounce"), "restitution_coefficient", 0, 0, 1)

	contact := r.Child("contact")
	s.CollideBitmask = readCollideBitmask(contact)
	if readMask(contact, "category_bitmask", uint32(s.CollideBitmask))&math.MaxUint16 != uint32(s.CollideBitmask) {
		r.Report(contact.Place("category_bitmask").Warningf("<category_bitmask> is not loaded: only <collide_bitmask> decides what touches"))
	}
	return s
}

// readCollideBitmask says nothing of 32 ones, which files write for "everything".
func readCollideBitmask(contact *xmlfile.Reader) uint16 {
	written := readMask(contact, "collide_bitmask", math.MaxUint16)
	kept := written & math.MaxUint16
	if kept != written && written != math.MaxUint32 {
		contact.Report(contact.Place("collide_bitmask").Warningf("<collide_bitmask> is %#x and is read as %#x: only its lowest 16 bits count", written, kept))
	}
	return uint16(kept)
}

// readFriction takes "inf", which files write for a surface that never slips.
func readFriction(ode *xmlfile.Reader, name string, fallback float64) float64 {
	const neverSlips = 1e30
	if ode.Limit(name, fallback) > neverSlips {
		return neverSlips
	}
	return readNonNegative(ode, name, fallback)
}

func (l *loading) readFrictionDirection(link *frame, ode *xmlfile.Reader) (direction spatial.Vec3, frameName string) {
	if ode.Vec3("fdir1", spatial.Vec3{}) == (spatial.Vec3{}) {
		return spatial.Vec3{}, ""
	}
	direction = readDirection(ode, "fdir1", spatial.Vec3{})
	ref := attrReference(ode.Child("fdir1"), "gz:expressed_in")
	if ref.name == "" || ref.name == WorldFrame {
		return direction, ref.name
	}
	for holder := link.holder; ; holder = holder.holder {
		written, _ := holder.find(ref.name)
		if body := l.body(written); body != nil && body.kind == linkKind {
			return l.turn(direction, written, body, holder), body.nameIn(link.owner())
		}
		if !holder.scope.merged {
			break
		}
	}
	ode.Report(ref.place.Warningf("%s names %q, which is not a link of %s; the collision's frame is used",
		ref.role, ref.name, describeHolder(link.holder)))
	return direction, ""
}
