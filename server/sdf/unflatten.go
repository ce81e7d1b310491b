package sdf

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
)

// unflatten nests what older programs saved flat: a link named "arm::base"
// becomes the link "base" of a model "arm", which lies at the outer model's origin.
func unflatten(model *Model) {
	nested := map[string]*Model{}
	var made []*Model
	model.Links = slices.DeleteFunc(model.Links, func(link *Link) bool {
		head, rest, flat := strings.Cut(link.Name, separator)
		if !flat || head == "" || rest == "" {
			return false
		}
		if nested[head] == nil {
			nested[head] = &Model{
				Name: head, Pose: spatial.Identity(), CanonicalLink: rest, Element: model.Element,
				Static: model.Static, SelfCollide: model.SelfCollide, AllowSleep: model.AllowSleep,
			}
			made = append(made, nested[head])
		}
		link.Name = rest
		for _, collision := range link.Collisions {
			collision.Surface.FrictionFrame = strings.TrimPrefix(collision.Surface.FrictionFrame, head+separator)
		}
		nested[head].Links = append(nested[head].Links, link)
		return true
	})
	model.Joints = slices.DeleteFunc(model.Joints, func(joint *Joint) bool {
		head, _, flat := strings.Cut(joint.Name, separator)
		if !flat || nested[head] == nil || !moveInto(head+separator, joint) {
			return false
		}
		nested[head].Joints = append(nested[head].Joints, joint)
		return true
	})
	for _, inner := range made {
		unflatten(inner)
	}
	model.Models = append(model.Models, made...)
}

// moveInto takes a prefix off a joint's names, if they all have it.
func moveInto(prefix string, joint *Joint) bool {
	names := []*string{
		&joint.Name, &joint.Parent, &joint.Child, &joint.GearboxReference,
		&joint.Axes[0].Mimic.Joint, &joint.Axes[1].Mimic.Joint,
	}
	for _, name := range names {
		if *name != "" && *name != WorldFrame && !strings.HasPrefix(*name, prefix) {
			return false
		}
	}
	for _, name := range names {
		*name = strings.TrimPrefix(*name, prefix)
	}
	return true
}
