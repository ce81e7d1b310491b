package server_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

func startOnly(t *testing.T, newSystem func() system.System) *servertest.Fixture {
	t.Helper()
	return servertest.Start(t, server.Config{
		SDF: servertest.World(plugin("mine", "") + ownSystemsOnly), Running: true,
		Register: func(registry *system.Registry) {
			registry.AddSystem(system.Definition{Filename: "mine", New: newSystem})
		},
	})
}

type misspoken struct{ scripted }

func (misspoken) PostUpdate(system.Step, *ecs.Store) {}
func (misspoken) Close() error                       { return nil }

func TestAnAuthorsMistakesAreExplained(t *testing.T) {
	startOnly(t, nil).Expect("mine not loaded: its system.Definition has no New")
	startOnly(t, func() system.System { return nil }).Expect("mine not loaded: the New of its system.Definition returned nil")
	startOnly(t, func() system.System { return misspoken{} }).Expect("never called, as it is not PostUpdate(system.Step, ecs.View)", "as it is not Close()")
	startOnly(t, func() system.System {
		return scripted{configure: func(setup *system.Setup) error {
			return errors.Join(errors.New("no arm"), setup.Params.Place("leg").Errorf("no leg"))
		}}
	}).Expect("not loaded: no arm", "not loaded: no leg")
}

// dawdler takes a minute over everything but a step.
type dawdler struct{}

func (dawdler) Configure(setup *system.Setup) error {
	time.Sleep(time.Minute)
	_, err := transport.Subscribe(setup.Node, "/poke", func(*msgs.Empty) { time.Sleep(time.Minute) })
	return err
}
func (dawdler) Reset(system.Step, *ecs.Store) { time.Sleep(time.Minute) }
func (dawdler) Close()                        { time.Sleep(time.Minute) }

func TestAStallOutsideAStepIsNamed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := startOnly(t, func() system.System { return dawdler{} })
		f.Expect("mine has been in Configure for over 10s")
		f.Publish("/poke", "")
		must(t, f.Run(t.Context(), 1))
		f.Expect("mine has been in one call for over 5s")
		f.Reset()
		f.Expect("mine has been in Reset")
		f.Close()
		f.Expect("mine has been in Close")
	})
}
