// Package breadcrumbs is the Breadcrumbs system, which drops copies of a model, such as
// radio relays, behind a robot.
package breadcrumbs

import (
	"slices"
	"strconv"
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
	crumb     crumb
	volume    *spatial.Vec3
	remaining *transport.Publisher[*msgs.Int32]

	// dropped holds the crumbs that may still be in the world, and number goes into the next one's name.
	dropped  []dropped
	number   int
	deployed int32
	// waiting holds where the robot was at each request that came during the crumb's download.
	waiting  []spatial.Pose
	settling []settling
}

type dropped struct {
	model  ecs.Entity
	number int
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
	if err := d.crumb.read(setup); err != nil {
		return err
	}
	if params.Has("performer_volume") {
		size := performer.ReadBox(params.Child("performer_volume"))
		d.volume = &size
	}
	if params.Bool("topic_statistics", false) {
		port.Inert(params, "since lost messages are always reported", "topic_statistics")
	}
	topic := params.String("topic", "/model/"+d.model.Name(setup.Entities)+"/breadcrumbs/"+d.crumb.name+"/deploy")
	d.remaining = port.Advertise[*msgs.Int32](setup, "topic", topic+"/remaining")
	port.Subscribe(setup, "topic", topic, func(*msgs.Empty) { d.request(d.model.Pose(setup.Entities)) })
	return nil
}

func (d *dispenser) request(from spatial.Pose) {
	if d.crumb.download != nil {
		if d.waiting = append(d.waiting, from); len(d.waiting) == 1 {
			d.setup.Report(problem.Place{}.Warningf("the breadcrumb is still being downloaded, so it will be dropped late").
				Advise("run again for a result that repeats"))
		}
		return
	}
	if d.crumb.model == nil {
		d.setup.Report(problem.Place{}.Warningf("no breadcrumb was dropped: its model could not be read"))
	} else if d.MaxDeployments < 0 || d.deployed < d.MaxDeployments {
		d.deploy(d.setup.Entities, from)
	}
	d.remaining.Publish(&msgs.Int32{Data: d.MaxDeployments - d.deployed})
}

func (d *dispenser) deploy(store *ecs.Store, from spatial.Pose) {
	world, crumb := d.setup.World().Entity, *d.crumb.model
	if store.View().Len()+crumb.Entities() > sdf.MaxEntities {
		d.setup.Report(problem.Place{}.Warningf("no breadcrumb was dropped: the world is at its limit of %d entities", sdf.MaxEntities))
		return
	}
	name := crumb.Name + "_" + strconv.Itoa(d.number)
	crumb.Name, crumb.Pose = name, from.Mul(crumb.Pose)
	for n := 1; component.Find(store, world, component.Name, crumb.Name) != ecs.None; n++ {
		if !d.AllowRenaming {
			d.setup.Report(problem.Place{}.Warningf("no breadcrumb was dropped: the name %q is taken", name).Advise("set <allow_renaming>"))
			return
		}
		crumb.Name = name + "_" + strconv.Itoa(n)
	}
	model := component.CreateModel(store, world, &crumb)
	d.forgetRemoved(store)
	d.dropped = append(d.dropped, dropped{model, d.number})
	d.deployed, d.number = d.deployed+1, d.number+1
	if d.volume != nil {
		performer.Size.Set(store, model, *d.volume)
	}
	d.letSettle(store, model)
}

func (d *dispenser) letSettle(store *ecs.Store, model ecs.Entity) {
	if d.SettlingTime > 0 && !component.Static.Has(store, model) {
		d.settling = append(d.settling, settling{model, d.SettlingTime})
	}
}

func (d *dispenser) forgetRemoved(store *ecs.Store) {
	d.dropped = slices.DeleteFunc(d.dropped, func(crumb dropped) bool { return !component.Model.Has(store, crumb.model) })
}

func (d *dispenser) PreUpdate(step system.Step, store *ecs.Store) {
	if d.crumb.hasArrived(d.setup.Report) {
		for _, from := range d.waiting {
			d.request(from)
		}
		d.waiting = nil
	}
	for len(d.settling) > 0 && d.settling[0].left < 0 {
		component.Static.Set(store, d.settling[0].model, component.Tag{})
		d.settling = d.settling[1:]
	}
	for i := range d.settling {
		d.settling[i].left -= step.Dt
	}
}

// Reset refills the dispenser. The crumbs stay if only models are reset, or spawned ones
// are kept, and then the next must not take one of their names.
func (d *dispenser) Reset(_ system.Step, store *ecs.Store) {
	d.deployed, d.number, d.waiting, d.settling = 0, 0, nil, nil
	d.forgetRemoved(store)
	for _, crumb := range d.dropped {
		d.number = crumb.number + 1
		d.letSettle(store, crumb.model)
	}
}
