package levels

import (
	"math"
	"slices"
	"strconv"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/performer"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// detector tells when a performer enters or leaves a box, which moves with its model but does not turn.
type detector struct {
	Topic      string
	Pose       spatial.Pose
	HeaderData []struct {
		Key   string `sdf:",required"`
		Value string `sdf:",required"`
	}

	model  system.Model
	size   spatial.Vec3
	events *transport.Publisher[*msgs.Pose]
	inside []ecs.Entity
}

func (d *detector) Configure(setup *system.Setup) (err error) {
	if d.model, err = setup.Model(); err != nil {
		return err
	}
	d.Topic, d.Pose = "/model/"+d.model.Name(setup.Entities)+"/performer_detector/status", spatial.Identity()
	if err := setup.Params.Decode(d); err != nil {
		return err
	}
	if d.Pose.Rotation.Angle() > 1e-9 {
		setup.Params.Report(setup.Params.Place("pose").Warningf("the rotation of <pose> is ignored: the box keeps the world's axes, as in Gazebo"))
	}
	d.size = performer.ReadBox(setup.Params)
	d.events = port.Advertise[*msgs.Pose](setup, "topic", d.Topic)
	return nil
}

func (d *detector) PostUpdate(step system.Step, view ecs.View) {
	if step.Paused {
		return
	}
	d.inside = slices.DeleteFunc(d.inside, func(e ecs.Entity) bool { return !view.Exists(e) })
	centre := d.model.Pose(view).Apply(d.Pose.Position)
	for model, size := range performer.Size.All(view) {
		gap, reach := component.WorldPose(view, model).Position.Sub(centre), size.Add(d.size).Scale(0.5)
		overlaps := math.Abs(gap.X) <= reach.X && math.Abs(gap.Y) <= reach.Y && math.Abs(gap.Z) <= reach.Z
		switch at := slices.Index(d.inside, model); {
		case overlaps && at < 0:
			d.inside = append(d.inside, model)
			d.announce(step, view, model, "1")
		case !overlaps && at >= 0:
			d.inside = slices.Delete(d.inside, at, at+1)
			d.announce(step, view, model, "0")
		}
	}
}

func (d *detector) announce(step system.Step, view ecs.View, model ecs.Entity, state string) {
	message := msgs.NewPose(d.model.Pose(view).Inverse().Mul(component.WorldPose(view, model)))
	message.Name, message.Id = component.Name.Of(view, model), uint32(model)
	message.Header = msgs.NewHeader(step.SimTime, d.model.Name(view))
	message.Header.Add("state", state)
	message.Header.Add("count", strconv.Itoa(len(d.inside)))
	for _, extra := range d.HeaderData {
		message.Header.Add(extra.Key, extra.Value)
	}
	d.events.Publish(message)
}

func (d *detector) Reset(system.Step, *ecs.Store) { d.inside = nil }
