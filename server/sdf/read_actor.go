package sdf

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/pergola-sim/pergola/server/mesh"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// In the frame graph an actor is a static model, since it has a pose and links as one has.
func (f *frame) isActor() bool { return f.kind == modelKind && f.r.Element().Name() == "actor" }

func (l *loading) readActors(world *frame) []*Actor {
	var actors []*Actor
	for _, member := range world.scope.members {
		if member.isActor() {
			actors = append(actors, l.readActor(member, world))
		}
	}
	return actors
}

func (l *loading) readActor(f, world *frame) *Actor {
	actor := &Actor{Name: f.name, Pose: l.poseIn(f, world), Skin: l.readSkin(f.r.Child("skin")), Plugins: f.scope.plugins, Element: f.r.Element()}
	if f.include != nil {
		actor.Include = f.include.Element()
	}
	for _, link := range f.members(linkKind) {
		actor.Links = append(actor.Links, l.readLink(link, f))
	}
	if actor.Skin.Mesh != nil {
		actor.Animations = l.readAnimations(f.r, actor.Skin)
	}
	actor.Script = readScript(f.r.Child("script"), actor.Animations)
	if len(actor.Script.Trajectories) > 0 {
		for i, animation := range actor.Animations {
			actor.Animations[i].Clip = animation.Clip.InPlace()
		}
	}
	return actor
}

func readActorScale(r *xmlfile.Reader) float64 {
	return readWithin(r, "scale", 1, 1/maxLength, maxLength)
}

func (l *loading) readSkin(r *xmlfile.Reader) Geometry {
	uri, scale := r.String("filename", unsetName), readActorScale(r)
	if uri == unsetName {
		return Geometry{Shape: Empty}
	}
	g := Geometry{Shape: Mesh, URI: uri, Scale: spatial.V(scale, scale, scale), Source: mesh.Source{Path: l.needFile(r, "filename")}}
	if g.Mesh = l.loadMesh(r, "filename", g.Source); g.Mesh == nil {
		return Geometry{Shape: Empty}
	}
	if len(g.Mesh.Parts) == 0 {
		return skipShape(r, g.Source.Path+" has no faces")
	}
	l.reportMaterials(r.Place("filename"), r, g.Mesh)
	return g
}

// clipUse is an animation on a skin. A crowd shares one clip for each.
type clipUse struct {
	skin, source *mesh.Mesh
	name         string
	scale        float64
}

type foundClip struct {
	clip *mesh.Clip
	err  error
}

func (l *loading) fit(use clipUse) (*mesh.Clip, error) {
	found, known := l.assets.clips[use]
	if !known {
		found.clip, found.err = mesh.NewClip(use.skin, use.source, use.name, use.scale)
		l.assets.clips[use] = found
	}
	return found.clip, found.err
}

func (l *loading) readAnimations(actor *xmlfile.Reader, skin Geometry) []Animation {
	var animations []Animation
	if own, err := l.fit(clipUse{skin: skin.Mesh, source: skin.Mesh}); err == nil {
		animations = append(animations, Animation{Clip: own})
	}
	names := siblings{}
	for _, r := range actor.Children("animation") {
		name := attr(r.Element(), "name")
		names.claim(name, r)
		path := l.needFile(r, "filename")
		source := l.loadMesh(r, "filename", mesh.Source{Path: path})
		if source == nil {
			continue
		}
		// The scale of a capture is into metres, and the skin's own scale comes on top.
		clip, err := l.fit(clipUse{skin.Mesh, source, name, readActorScale(r) / skin.Scale.X})
		if err != nil {
			r.Report(r.Place("filename").Warningf("<animation> is not loaded: %s: %v", path, err))
			continue
		}
		animations = append(animations, Animation{Name: name, Clip: clip, InterpolateX: readInterpolateX(r, clip)})
	}
	return animations
}

func readInterpolateX(r *xmlfile.Reader, clip *mesh.Clip) bool {
	const shortestStride = 1e-6 // metres
	wanted := r.Bool("interpolate_x", false)
	if wanted && clip.Stride() < shortestStride {
		r.Report(r.Place("interpolate_x").Warningf("<interpolate_x> is ignored: the animation does not move forward along X"))
		return false
	}
	return wanted
}

func readScript(r *xmlfile.Reader, animations []Animation) Script {
	script := Script{Loop: r.Bool("loop", true), AutoStart: r.Bool("auto_start", true), Delay: readSeconds(r, "delay_start")}
	if !script.AutoStart {
		r.Report(r.Place("auto_start").Notef("the actor waits until a system starts it; Gazebo 9 would start it at once"))
	}
	for _, t := range r.Children("trajectory") {
		waypoints := readWaypoints(t)
		if len(waypoints) == 0 {
			t.Report(t.Element().Place().Warningf("<trajectory> is not loaded: it needs a <waypoint>"))
			continue
		}
		script.Trajectories = append(script.Trajectories, Trajectory{Animation: chooseAnimation(t, animations), Tension: readTension(t), Waypoints: waypoints})
	}
	return script
}

func chooseAnimation(trajectory *xmlfile.Reader, animations []Animation) int {
	kind := attr(trajectory.Element(), "type")
	chosen := slices.IndexFunc(animations, func(a Animation) bool { return a.Name == kind })
	if chosen < 0 && len(animations) > 0 {
		trajectory.Report(trajectory.Element().Place().Notef("no <animation> is named %q, so the actor's first plays", kind))
	}
	return max(0, chosen)
}

func readSeconds(r *xmlfile.Reader, name string) time.Duration {
	const year = 366 * 24 * 3600
	return time.Duration(math.Round(readWithin(r, name, 0, 0, year) * float64(time.Second)))
}

func readTension(r *xmlfile.Reader) float64 {
	text := cmp.Or(attr(r.Element(), "tension"), "0")
	tension, err := strconv.ParseFloat(text, 64)
	if err != nil || !(tension >= 0 && tension <= 1) {
		r.Report(r.Element().Place().Errorf("the tension of <trajectory> must be from 0 to 1, found %q", text))
		return 0
	}
	return tension
}

// readWaypoints counts time from the earliest waypoint. Of two at one time, the later
// one counts. Both are as in Gazebo.
func readWaypoints(trajectory *xmlfile.Reader) []Waypoint {
	var waypoints []Waypoint
	for _, r := range slices.Backward(trajectory.Children("waypoint")) {
		waypoints = append(waypoints, Waypoint{Time: readSeconds(r, "time"), Pose: readPose(r)})
	}
	slices.SortStableFunc(waypoints, func(a, b Waypoint) int { return cmp.Compare(a.Time, b.Time) })
	waypoints = slices.CompactFunc(waypoints, func(a, b Waypoint) bool { return a.Time == b.Time })
	for i := len(waypoints) - 1; i >= 0; i-- {
		waypoints[i].Time -= waypoints[0].Time
	}
	for i := 1; i < len(waypoints); i++ {
		leg := waypoints[i].Pose.Position.Sub(waypoints[i-1].Pose.Position)
		waypoints[i].Distance = waypoints[i-1].Distance + spatial.V(leg.X, leg.Y, 0).Length()
	}
	return waypoints
}
