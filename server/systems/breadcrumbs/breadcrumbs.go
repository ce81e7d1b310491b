// Package breadcrumbs is the Breadcrumbs system, which drops copies of a model, such as
// radio relays, behind a robot.
package breadcrumbs

import (
	"strconv"
	"strings"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/performer"
	"github.com/pergola-sim/pergola/server/systems/internal/port"
	"github.com/pergola-sim/pergola/server/transport"
)

// Register offers the system under Gazebo's names.
func Register(registry *system.Registry) {
	registry.AddSystem(system.Definition{
		Filename: "gz-sim-breadcrumbs-system",
		Name:     "gz::sim::systems::Breadcrumbs",
		New:      func() system.System { return &dispenser{} },
	})
}

type dispenser struct {
	// MaxDeployments is negative for no limit.
	MaxDeployments int32
	// SettlingTime, unless zero, is how long after its drop a crumb becomes static.
	SettlingTime  time.Duration `sdf:"disable_physics_time,nonnegative"`
	AllowRenaming bool

	setup     *system.Setup
	model     system.Model
	crumb     *sdf.Model
	volume    *spatial.Vec3
	remaining *transport.Publisher[*msgs.Int32]

	deployed int32
	settling []settling
}

type settling struct {
	model ecs.Entity
	left  time.Duration
}

func (d *dispenser) Configure(setup *system.Setup) (err error) {
	if d.model, err = setup.Model(); err != nil {
		return err
	}
	params := setup.Params
	d.setup, d.MaxDeployments = setup, -1
	if err := params.Decode(d); err != nil {
		return err
	}
	if d.crumb, err = readCrumb(setup); err != nil {
		return err
	}
	if params.Has("performer_volume") {
		size := performer.ReadBox(params.Child("performer_volume"))
		d.volume = &size
	}
	if params.Bool("topic_statistics", false) {
		port.Inert(params, "since lost messages are always reported", "topic_statistics")
	}
	topic := params.String("topic", "/model/"+d.model.Name(setup.Entities)+"/breadcrumbs/"+d.crumb.Name+"/deploy")
	d.remaining = port.Advertise[*msgs.Int32](setup, "topic", topic+"/remaining")
	port.Subscribe(setup, "topic", topic, func(*msgs.Empty) {
		if d.MaxDeployments < 0 || d.deployed < d.MaxDeployments {
			d.deploy(setup.Entities)
		}
		d.remaining.Publish(&msgs.Int32{Data: d.MaxDeployments - d.deployed})
	})
	return nil
}

func readCrumb(setup *system.Setup) (*sdf.Model, error) {
	setup.Params.Skip("breadcrumb")
	element := setup.Params.Element().Child("breadcrumb").Child("sdf")
	lacking := setup.Params.Place("breadcrumb").Errorf("there is no <breadcrumb> with an <sdf> that holds a <model>")
	if element == nil {
		return nil, lacking
	}
	// The blank lines make a problem in the crumb point at its line in the file.
	place := element.Place()
	document, problems := setup.Loader.Parse([]byte(strings.Repeat("\n", max(place.Line-1, 0))+element.String()), place.File)
	if document == nil {
		return nil, problems
	}
	if setup.Report.All(problems); document.Model == nil {
		return nil, lacking
	}
	return document.Model, nil
}

func (d *dispenser) deploy(store *ecs.Store) {
	world, crumb := d.setup.World().Entity, *d.crumb
	if store.View().Len()+crumb.Entities() > sdf.MaxEntities {
		d.setup.Report(problem.Place{}.Warningf("no breadcrumb was dropped: the world is at its limit of %d entities", sdf.MaxEntities))
		return
	}
	name := crumb.Name + "_" + strconv.Itoa(int(d.deployed))
	crumb.Name, crumb.Pose = name, d.model.Pose(store).Mul(crumb.Pose)
	for n := 1; component.Find(store, world, component.Name, crumb.Name) != ecs.None; n++ {
		if !d.AllowRenaming {
			d.setup.Report(problem.Place{}.Warningf("no breadcrumb was dropped: the name %q is taken", name).Advise("set <allow_renaming>"))
			return
		}
		crumb.Name = name + "_" + strconv.Itoa(n)
	}
	model := component.CreateModel(store, world, &crumb)
	d.deployed++
	if d.volume != nil {
		performer.Size.Set(store, model, *d.volume)
	}
	if d.SettlingTime > 0 && !crumb.Static {
		d.settling = append(d.settling, settling{model, d.SettlingTime})
	}
}

func (d *dispenser) PreUpdate(step system.Step, store *ecs.Store) {
	for len(d.settling) > 0 && d.settling[0].left < 0 {
		component.Static.Set(store, d.settling[0].model, component.Tag{})
		d.settling = d.settling[1:]
	}
	for i := range d.settling {
		d.settling[i].left -= step.Dt
	}
}

func (d *dispenser) Reset(system.Step, *ecs.Store) { d.deployed, d.settling = 0, nil }
