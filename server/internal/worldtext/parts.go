package worldtext

import (
	"math"
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// comparePart mends a link, joint, light, visual, collision or sensor, and what it holds.
func (r *round) comparePart(p pair) {
	switch {
	case component.Light.Has(r.live, p.live):
		r.compareLight(p)
	case component.Link.Has(r.live, p.live):
		if r.isPosed(p.live) {
			r.comparePose(p)
		}
		if r.isMarked(p.live) {
			r.compareInertial(p)
		}
	case component.Joint.Has(r.live, p.live):
		r.comparePose(p)
		r.compareAxes(p)
	default:
		r.comparePose(p)
		if component.Edited.Has(r.live, p.live) {
			r.compareGeometry(p)
			r.compareLook(p)
		}
	}
	for _, child := range r.children(p) {
		r.comparePart(child)
	}
}

func (r *round) compareLight(p pair) {
	light, read := component.Light.Of(r.live, p.live), component.Light.Of(&r.read, p.read)
	if !component.Edited.Has(r.live, p.live) && component.TopLevel(r.live, p.live) != p.live {
		light = read // A system may be flashing it.
	}
	pose, element := component.LocalPose(r.live, p.live), component.Element.Of(&r.read, p.read)
	settings, written := lightSettings(light), lightSettings(read)
	if r.isInText(element) {
		r.comparePose(p)
		if light.Type != read.Type {
			r.revision.SetAttr(element, "type", string(light.Type))
		}
		for i, setting := range settings {
			if setting != written[i] {
				r.set(p.read, setting)
			}
		}
		return
	}
	if light.Type == read.Type && slices.Equal(settings, written) && nearPose(pose, component.LocalPose(&r.read, p.read)) {
		return
	}
	// Gazebo fills in some of a light's children, so neither adding nor replacing one is safe.
	if whole := lightText(attr(element, "name"), pose, light); !isWritten(element, whole) {
		if o := r.overrideOf(p.read, element); o != nil {
			o.whole = whole
		}
	}
}

func (r *round) compareInertial(p pair) {
	live, read := component.Inertial.Of(r.live, p.live), component.Inertial.Of(&r.read, p.read)
	size, off := live.Inertia.X.X+live.Inertia.Y.Y+live.Inertia.Z.Z, live.Inertia.Add(read.Inertia.Scale(-1))
	const rounding = 1e-11
	if math.Abs(live.Mass-read.Mass) <= rounding*live.Mass && nearPose(live.Pose, read.Pose) &&
		off.X.Length()+off.Y.Length()+off.Z.Length() <= rounding*size {
		return
	}
	r.setWithin(p.read, "inertial", func(revision *xmlfile.Revision, inertial *xmlfile.Element) {
		revision.RemoveAttr(inertial, "auto")
		if !nearPose(live.Pose, read.Pose) || attr(inertial, "auto") != "" {
			put(revision, inertial, poseText(live.Pose))
		}
		put(revision, inertial, numbers("mass", live.Mass))
		put(revision, inertial, inertiaText(live.Inertia))
	})
}

// setWithin changes a child of an entity's element, which is made if there is none.
func (r *round) setWithin(e ecs.Entity, tag string, change func(*xmlfile.Revision, *xmlfile.Element)) {
	child := component.Element.Of(&r.read, e).Child(tag)
	if child == nil {
		child = (&xmlfile.Draft{Name: tag}).Element()
	}
	r.set(e, r.revised(child, func(revision *xmlfile.Revision) { change(revision, child) }))
}

func (r *round) compareGeometry(p pair) {
	live, read := component.Geometry.Of(r.live, p.live), component.Geometry.Of(&r.read, p.read)
	if text := shapeText(live); text != "" && text != shapeText(read) {
		r.set(p.read, text)
	}
	if live.Shape == sdf.Mesh && read.Shape == sdf.Mesh && vector("scale", live.Scale) != vector("scale", read.Scale) {
		r.setWithin(p.read, "geometry", func(revision *xmlfile.Revision, geometry *xmlfile.Element) {
			put(revision, geometry.Child("mesh"), vector("scale", live.Scale))
		})
	}
}

func (r *round) compareLook(p pair) {
	if live := component.Visual.Of(r.live, p.live).Transparency; !near(live, component.Visual.Of(&r.read, p.read).Transparency) {
		r.set(p.read, numbers("transparency", live))
	}
	colors := func(m sdf.Material) []string {
		return []string{color("ambient", m.Ambient), color("diffuse", m.Diffuse), color("specular", m.Specular), color("emissive", m.Emissive)}
	}
	live, painted := component.Material.Get(r.live, p.live)
	read, written := component.Material.Get(&r.read, p.read)
	switch {
	case !painted:
	case !written || !slices.Equal(colors(live), colors(read)) || !near(live.Shininess, read.Shininess):
		r.setWithin(p.read, "material", func(revision *xmlfile.Revision, material *xmlfile.Element) {
			drop(revision, material, "script") // it would have the last word
			for _, child := range colors(live) {
				put(revision, material, child)
			}
			if !near(live.Shininess, read.Shininess) {
				put(revision, material, numbers("shininess", live.Shininess))
			}
		})
	case live.AlbedoMap != nil && read.AlbedoMap == nil:
		r.warn(p.read, "the new colour is saved in place of a material script, and so without its texture")
	}
}

var axisTags = [...]string{"axis", "axis2"}

var axisCounts = map[sdf.JointType]int{
	sdf.Revolute: 1, sdf.Continuous: 1, sdf.Prismatic: 1, sdf.Screw: 1, sdf.Universal: 2, sdf.Revolute2: 2, sdf.Gearbox: 2,
}

// compareAxes saves a joint's position as SDF has no way to: the links are written where
// they stand, the limits are counted from there, and <pergola:position> says how far that is.
func (r *round) compareAxes(p pair) {
	live, read := component.Joint.Of(r.live, p.live), component.Joint.Of(&r.read, p.read)
	for i, tag := range axisTags[:axisCounts[live.Type]] {
		axis, written := live.Axes[i], component.JointState.Of(&r.read, p.read).Position[i]
		position := written
		if r.isPosed(live.Child) {
			position = component.JointState.Of(r.live, p.live).Position[i]
		}
		if !near(position, written) || !nearVector(axis.Direction, read.Axes[i].Direction) {
			r.setWithin(p.read, tag, func(revision *xmlfile.Revision, element *xmlfile.Element) {
				// A direction that is written and yet comes out otherwise is in the model's frame, as in the oldest files.
				isMisread := isWritten(element.Child("xyz"), vector("xyz", axis.Direction)) && !nearVector(axis.Direction, read.Axes[i].Direction)
				if writeAxis(revision, element, axis, position); isMisread || element.Child("use_parent_model_frame") != nil {
					put(revision, element, flag("use_parent_model_frame", false))
				}
			})
		} else if position != 0 && r.isPosed(live.Child) && !slices.Contains(r.counted, component.TopLevel(&r.read, p.read)) {
			r.counted = append(r.counted, component.TopLevel(&r.read, p.read))
			r.warn(component.TopLevel(&r.read, p.read), "Gazebo will show the joints as they stand, but count their positions from there: SDF has no starting position")
		}
	}
}

func writeAxis(revision *xmlfile.Revision, element *xmlfile.Element, axis sdf.Axis, position float64) {
	put(revision, element, vector("xyz", axis.Direction))
	if limit := element.Child("limit"); limit != nil {
		for i, value := range []float64{axis.Lower, axis.Upper} {
			if !math.IsInf(value, 0) {
				put(revision, limit, numbers([]string{"lower", "upper"}[i], value-position))
			}
		}
	}
	if dynamics := element.Child("dynamics"); dynamics != nil && axis.SpringStiffness != 0 {
		put(revision, dynamics, numbers("spring_reference", axis.SpringReference-position))
	}
	if position == 0 {
		drop(revision, element, "pergola:position")
	} else {
		put(revision, element, numbers("pergola:position", position))
	}
}
