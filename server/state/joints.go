package state

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/sdf"
)

// jointTypes is in the order of Gazebo's numbers, with each type's degrees of freedom.
var jointTypes = []jointType{
	{}, {sdf.Ball, 3}, {sdf.Continuous, 1}, {sdf.Fixed, 0}, {sdf.Gearbox, 2},
	{sdf.Prismatic, 1}, {sdf.Revolute, 1}, {sdf.Revolute2, 2}, {sdf.Screw, 1}, {sdf.Universal, 2},
}

type jointType struct {
	name    sdf.JointType
	freedom int
}

func jointNumber(name sdf.JointType) int {
	return max(0, slices.IndexFunc(jointTypes, func(t jointType) bool { return t.name == name }))
}

// Freedom returns how many values a state holds for a joint of a type.
func Freedom(name sdf.JointType) int { return jointTypes[jointNumber(name)].freedom }

func jointCodecs() []codec {
	type spec = component.JointSpec
	return []codec{
		numbers("JointType", component.Joint, 1,
			func(j spec) []float64 { return []float64{float64(jointNumber(j.Type))} },
			func(j *spec, n []float64) {
				if n[0] >= 0 && n[0] < float64(len(jointTypes)) {
					j.Type = jointTypes[int(n[0])].name
				}
			}),
		jointLink("ParentLinkName", func(j *spec) *ecs.Entity { return &j.Parent }),
		jointLink("ChildLinkName", func(j *spec) *ecs.Entity { return &j.Child }),
		jointAxis("JointAxis", 0),
		jointAxis("JointAxis2", 1),
		jointValues("JointPosition", func(m *component.JointMotion) []float64 { return m.Position[:] }),
		jointValues("JointVelocity", func(m *component.JointMotion) []float64 { return m.Velocity[:] }),
	}
}

// jointLink makes the codec of a joint's end, which Gazebo names from the joint's model.
// A link outside that, as a detachable joint has, is named from the world.
func jointLink(name string, end func(*component.JointSpec) *ecs.Entity) codec {
	c := marker(name, component.Joint)
	c.encode = func(view ecs.View, e ecs.Entity) []byte {
		spec, ok := component.Joint.Get(view, e)
		switch link := *end(&spec); {
		case !ok:
			return nil
		case link == ecs.None:
			return []byte(sdf.WorldFrame)
		default:
			return []byte(strings.TrimPrefix(component.ScopedName(view, link), component.ScopedName(view, view.Parent(e))+"::"))
		}
	}
	c.decode = func(d Decoder, e ecs.Entity, data []byte) error {
		spec := component.Joint.Of(d.Store, e)
		link := component.Find(d.Store, d.Store.Parent(e), component.Link, string(data))
		if link == ecs.None {
			link = component.Find(d.Store, component.WorldEntity(d.Store), component.Link, string(data))
		}
		*end(&spec) = link
		component.Joint.Set(d.Store, e, spec)
		return nil
	}
	return c
}

func jointAxis(name string, index int) codec {
	c := message(name, component.Joint,
		func(j component.JointSpec) *msgs.Axis { return msgs.NewAxis(j.Axes[index]) },
		func(j *component.JointSpec, m *msgs.Axis) { j.Axes[index] = m.SDF() })
	encode := c.encode
	c.encode = func(view ecs.View, e ecs.Entity) []byte {
		if kind := component.Joint.Of(view, e).Type; kind == sdf.Ball || index >= Freedom(kind) {
			return nil
		}
		return encode(view, e)
	}
	return c
}

// jointValues makes the codec of one number for each of a joint's degrees of freedom.
func jointValues(name string, values func(*component.JointMotion) []float64) codec {
	c := message(name, component.JointState,
		func(component.JointMotion) *msgs.Double_V { return nil },
		func(motion *component.JointMotion, m *msgs.Double_V) { copy(values(motion), m.GetData()) })
	c.encode = func(view ecs.View, e ecs.Entity) []byte {
		motion, ok := component.JointState.Get(view, e)
		if !ok {
			return nil
		}
		freedom := Freedom(component.Joint.Of(view, e).Type)
		return marshal(&msgs.Double_V{Data: values(&motion)[:freedom]})
	}
	return c
}
