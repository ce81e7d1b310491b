package sdf

import (
	"math"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// readModels reads the models of a model or world, and checks the frames beside them.
func (l *loading) readModels(holder *frame) []*Model {
	var models []*Model
	for _, member := range holder.scope.members {
		switch {
		case member.isActor():
		case member.kind == modelKind && !member.scope.merged:
			models = append(models, l.readModel(member, holder))
		case member.kind == modelKind, member.kind == explicitKind:
			l.body(member)
			l.poseIn(member, holder)
		}
	}
	return models
}

func (l *loading) readFrames(holder *frame) []Frame {
	var frames []Frame
	for _, f := range holder.members(explicitKind) {
		read := Frame{Name: f.name, Pose: l.poseIn(f, holder)}
		if link := l.body(f); link != nil && link.kind == linkKind {
			read.Link, read.Pose = link.nameIn(holder), l.reexpress(spatial.Identity(), f, link, holder)
		}
		frames = append(frames, read)
	}
	return frames
}

func (l *loading) readModel(f, holder *frame) *Model {
	model := &Model{
		Name:        f.name,
		Pose:        l.poseIn(f, holder),
		Static:      f.scope.static,
		SelfCollide: f.r.Bool("self_collide", false),
		AllowSleep:  f.r.Bool("allow_auto_disable", true),
		Joints:      l.readJoints(f),
		Models:      l.readModels(f),
		Frames:      l.readFrames(f),
		Plugins:     f.scope.plugins,
		Element:     f.r.Element(),
	}
	if holder.kind == worldKind {
		model.Pose = l.placedAgain(f, model.Pose)
	}
	if f.include != nil {
		model.Include = f.include.Element()
	}
	windblown := f.r.Bool("enable_wind", false)
	for _, member := range f.members(linkKind) {
		link := l.readLink(member, f)
		link.Windblown = link.Windblown || windblown
		model.Links = append(model.Links, link)
	}
	if link := l.body(f); link != nil && link.kind == linkKind {
		model.CanonicalLink = link.nameIn(f)
	}
	if !model.Static && !mayHoldLinks(f) {
		f.r.Report(f.r.Element().Place().Errorf("<model> needs at least one <link>").
			Advise("add one, or make the model <static>"))
	}
	if f.version < reservedSeparator {
		unflatten(model)
	}
	return model
}

func mayHoldLinks(model *frame) bool {
	for _, member := range model.scope.names {
		if member.kind == linkKind || member.kind == modelKind && !member.scope.merged {
			return true
		}
	}
	return model.scope.failed
}

func (l *loading) readLink(f, model *frame) *Link {
	link := &Link{
		Name:        f.name,
		Pose:        l.poseIn(f, model),
		Gravity:     f.r.Bool("gravity", true),
		Kinematic:   f.r.Bool("kinematic", false),
		SelfCollide: f.r.Bool("self_collide", false),
		Windblown:   f.r.Bool("enable_wind", false),
		Collisions:  readParts(f, "collision", func(r *xmlfile.Reader, name string) *Collision { return l.readCollision(f, r, name) }),
		Visuals:     readParts(f, "visual", func(r *xmlfile.Reader, name string) *Visual { return l.readVisual(f, r, name) }),
		Lights:      readParts(f, "light", func(r *xmlfile.Reader, name string) *Light { return readLight(r, name, l.partPose(f, r)) }),
		Sensors:     l.readSensors(f),
		Element:     f.r.Element(),
	}
	link.Inertial, link.AddedMass = readInertial(f.r, link.Collisions), readAddedMass(f.r)
	if !model.scope.static && !link.Kinematic && !canMoveAlone(link.Inertial) {
		l.massless = append(l.massless, f)
	}
	return link
}

func (l *loading) readCollision(link *frame, r *xmlfile.Reader, name string) *Collision {
	return &Collision{
		Name:     name,
		Pose:     l.partPose(link, r),
		Geometry: l.readGeometry(r),
		Surface:  l.readSurface(link, r.Child("surface")),
		Element:  r.Element(),
	}
}

func (l *loading) readVisual(link *frame, r *xmlfile.Reader, name string) *Visual {
	visual := &Visual{
		Name:            name,
		Pose:            l.partPose(link, r),
		Geometry:        l.readGeometry(r),
		Material:        l.readMaterial(r.Child("material")),
		Transparency:    readClamped(r, "transparency", 0, 1),
		CastShadows:     r.Bool("cast_shadows", true),
		VisibilityFlags: readMask(r, "visibility_flags", math.MaxUint32),
		Plugins:         readPlugins(r),
		Element:         r.Element(),
	}
	if visual.Material == nil {
		l.reportMaterials(r.Child("geometry").Child("mesh").Place("uri"), r, visual.Geometry.Mesh)
	}
	return visual
}
