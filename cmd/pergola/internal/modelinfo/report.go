package modelinfo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Query says what to show of a model. With nothing chosen, everything is shown.
type Query struct {
	Model               string
	Pose                bool
	Link, Joint, Sensor Choice
}

// Choice asks for the parts of one kind: that with a name, or all if it has none.
type Choice struct {
	Given bool
	Name  string
}

// report is text under construction.
type report struct {
	*World
	warn   problem.Reporter
	text   strings.Builder
	indent int
}

func (r *report) line(format string, args ...any) {
	fmt.Fprintf(&r.text, "%*s%s\n", r.indent, "", fmt.Sprintf(format, args...))
}

// nest indents what follows, until the function that it returns is called.
func (r *report) nest() (end func()) {
	r.indent += 2
	return func() { r.indent -= 2 }
}

// List returns the text of `gz model --list`.
func (w *World) List() string {
	models := w.Models()
	if len(models) == 0 {
		return fmt.Sprintf("No models in world [%d]\n", component.WorldEntity(&w.entities))
	}
	return "Available models:\n    - " + strings.Join(models, "\n    - ") + "\n"
}

// Describe returns the text of `gz model -m`, and warns of what it leaves out.
func (w *World) Describe(ctx context.Context, q Query, warn problem.Reporter) (string, error) {
	model := component.FindAnywhere(&w.entities, component.Model, q.Model)
	if model == ecs.None {
		return "", missing("model", q.Model, w.Models())
	}
	all := !q.Pose && !q.Link.Given && !q.Joint.Given && !q.Sensor.Given
	r := &report{World: w, warn: warn}
	if all || q.Pose {
		r.line("Model: [%d]", model)
		r.nest()
		r.line("- Name: %s", w.name(model))
		r.pose(model)
	}
	if all || q.Link.Given || q.Sensor.Given {
		if err := r.links(ctx, model, q); err != nil {
			return "", err
		}
	}
	if all || q.Joint.Given {
		joints, err := w.pick(children(w, model, component.Joint), "joint", q.Joint.Name)
		if err != nil {
			return "", err
		}
		for _, joint := range joints {
			r.joint(joint, model)
		}
	}
	return r.text.String(), nil
}

func (r *report) links(ctx context.Context, model ecs.Entity, q Query) error {
	links, err := r.pick(children(r.World, model, component.Link), "link", q.Link.Name)
	if err != nil {
		return err
	}
	var sensors []ecs.Entity
	for _, link := range links {
		sensors = append(sensors, children(r.World, link, component.Sensor)...)
	}
	if sensors, err = r.pick(sensors, "sensor", q.Sensor.Name); err != nil {
		return err
	}
	margin := r.indent
	for _, link := range links {
		if q.Sensor.Name == "" {
			r.link(link, model)
		}
		for _, sensor := range children(r.World, link, component.Sensor) {
			if !slices.Contains(sensors, sensor) {
				continue
			}
			if err := r.sensor(ctx, sensor, model); err != nil {
				return err
			}
		}
		r.indent = margin
	}
	return nil
}

// heading opens the section of a part, and indents what follows.
func (r *report) heading(kind string, part, model ecs.Entity) (end func()) {
	r.line("- %s [%d]", kind, part)
	end = r.nest()
	r.line("- Name: %s", r.name(part))
	r.line("- Parent: %s", r.label(model))
	return end
}

// link leaves its section open, for the sensors.
func (r *report) link(link, model ecs.Entity) {
	r.heading("Link", link, model)
	if inertial, has := component.Inertial.Get(&r.entities, link); has {
		r.line("- Mass (kg): %f", inertial.Mass)
		r.poseLines("Inertial Pose", inertial.Pose)
		r.line("- Inertial Matrix (kg.m^2):")
		for _, row := range []spatial.Vec3{inertial.Inertia.X, inertial.Inertia.Y, inertial.Inertia.Z} {
			r.triple(row)
		}
	}
	r.pose(link)
}

func (r *report) sensor(ctx context.Context, sensor, model ecs.Entity) error {
	defer r.heading("Sensor", sensor, model)()
	r.pose(sensor)
	element, err := r.element(ctx, sensor)
	if err == nil && element == nil {
		r.warn(problem.Place{}.Warningf("its settings are not shown, as the SDF that the server writes does not spell this sensor out").
			About(component.ScopedName(&r.entities, sensor)).Advise("read them in the file that its model includes"))
	}
	r.sensorSettings(element)
	return err
}

func (r *report) joint(joint, model ecs.Entity) {
	defer r.heading("Joint", joint, model)()
	spec := component.Joint.Of(&r.entities, joint)
	r.line("- Type: %s", spec.Type)
	r.line("- Parent Link: %s", r.label(spec.Parent))
	r.line("- Child Link: %s", r.label(spec.Child))
	r.pose(joint)
	if axis := spec.Axes[0].Direction; axis != (spatial.Vec3{}) && spec.Type != sdf.Fixed && spec.Type != sdf.Ball {
		r.line("- Axis unit vector [ XYZ ]:")
		r.line("  [%.6g %.6g %.6g]", axis.X, axis.Y, axis.Z)
	}
}

func (r *report) label(e ecs.Entity) string {
	if e == ecs.None {
		return "world"
	}
	return fmt.Sprintf("%s [%d]", r.name(e), e)
}

func (r *report) pose(e ecs.Entity) { r.poseLines("Pose", component.LocalPose(&r.entities, e)) }

func (r *report) poseLines(title string, pose spatial.Pose) {
	roll, pitch, yaw := pose.Rotation.RPY()
	r.line("- %s [ XYZ (m) ] [ RPY (rad) ]:", title)
	r.triple(pose.Position)
	r.triple(spatial.V(roll, pitch, yaw))
}

// triple writes no sign before what rounds to zero.
func (r *report) triple(v spatial.Vec3) {
	r.line("  [%s]", strings.ReplaceAll(fmt.Sprintf("%f %f %f", v.X, v.Y, v.Z), "-0.000000", "0.000000"))
}
