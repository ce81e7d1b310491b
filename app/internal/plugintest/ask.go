package plugintest

import (
	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/transport"
)

// Ask calls a service, and runs the UI thread until it answers.
func Ask[Reply proto.Message](f *Fixture, service string, request proto.Message) (reply Reply) {
	f.t.Helper()
	answered := false
	transport.CallAsync(f.Host().Node(), service, request, func(got Reply, err error) {
		if reply, answered = got, true; err != nil {
			f.t.Errorf("%s: %v", service, err)
		}
	})
	f.Until("an answer from "+service, func() bool { return answered })
	return reply
}

// Named waits until the plugins can see an entity.
func (f *Fixture) Named(host plugin.Host, name string) (e ecs.Entity) {
	f.t.Helper()
	f.Until("the entity "+name, func() bool {
		e = component.FindAnywhere(host.Entities(), component.Name, name)
		return e != ecs.None
	})
	return e
}
