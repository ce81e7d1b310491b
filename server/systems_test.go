package server_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

const logPhases = "<log>pre update post</log>"

func TestPriorityOrdersPreUpdateAndUpdateOnly(t *testing.T) {
	h := newHome(t)
	f := h.start(ownSystemsOnly +
		plugin("probe", "<tag>a</tag>"+logPhases) +
		plugin("probe", "<tag>b</tag><gz:system_priority>-5</gz:system_priority>"+logPhases) +
		plugin("probe", "<tag>c</tag>"+logPhases))
	f.Step(1)
	h.expectJournal("b pre, a pre, c pre, b update, a update, c update, a post, b post, c post")
	f.Expect()
}

func TestPanicSwitchesOffOnlyThatSystem(t *testing.T) {
	for _, phase := range []string{"configure", "pre", "update", "post", "reset"} {
		t.Run(phase, func(t *testing.T) {
			h := newHome(t)
			f := h.start(ownSystemsOnly + "\n" + plugin("keeper", "<log>close</log><panic>"+phase+"</panic>") +
				plugin("probe", "<tag>good</tag><log>post</log>"))
			if phase == "reset" {
				f.Reset()
			}
			f.Step(2)
			h.expectJournal("on w close, good post, good post")
			f.Expect("helpers_test.go:")
		})
	}
}

func TestPanicInCallbacksIsChargedToTheirOwner(t *testing.T) {
	type ping struct{}
	pings := 0
	var events *system.Events
	f := servertest.Start(t, withScripts(server.Config{SDF: servertest.World(ownSystemsOnly)},
		scripted{configure: func(setup *system.Setup) error {
			system.On(setup.Events, func(ping) { panic("in an event") })
			return nil
		}},
		scripted{configure: func(setup *system.Setup) error {
			_, err := transport.Subscribe(setup.Node, "/poke", func(*msgs.Empty) { panic("in a message") })
			return err
		}},
		scripted{
			configure: func(setup *system.Setup) error {
				events = setup.Events
				system.On(events, func(ping) { pings++ })
				return nil
			},
			preUpdate: func(system.Step, *ecs.Store) { system.Emit(events, ping{}) },
		}))
	f.Publish("/poke", "")
	f.Step(2)
	f.Expect("script1 failed in a message callback", "script0 failed in an event handler")
	if pings != 2 {
		t.Errorf("the healthy system heard %d events, want 2", pings)
	}
	if f.Bus().PublishText("/poke", "") == nil {
		t.Error("a system that was switched off still subscribes")
	}
}

func TestASystemsGoroutineEndsWithItAndMayPanic(t *testing.T) {
	answer, ended := 0, make(chan struct{})
	f := servertest.Start(t, withScripts(server.Config{SDF: servertest.World(ownSystemsOnly)},
		scripted{configure: func(setup *system.Setup) error {
			setup.Go(func(ctx context.Context) {
				<-ctx.Done()
				close(ended)
			})
			setup.Go(func(context.Context) {
				setup.Node.Do(func() { answer = 42 })
				panic("far away")
			})
			return nil
		}}))
	for deadline := time.After(time.Minute); ; f.Step(1) {
		select {
		case <-ended:
			f.Expect("script0 failed in a goroutine and is switched off")
			if answer != 42 {
				t.Error("the work's result did not reach the step loop")
			}
			return
		case <-deadline:
			t.Fatal("the system was not switched off")
		default:
		}
	}
}

func TestBadParametersAreReportedWithTheirLines(t *testing.T) {
	h := newHome(t)
	h.start(ownSystemsOnly+plugin("probe", "\n<gain>high</gain>")+plugin("keeper", "\n<gian>1</gian>")+
		plugin("probe", "\n<gz:system_priority>3000000000</gz:system_priority>")).
		Expect(":2: error: Probe not loaded: <gain>", ":3: warning: <gian>", "32 bits")
	h.expectLoaded("Keeper")
}

func TestConfigureErrorLeavesTheWorldRunning(t *testing.T) {
	f := servertest.Start(t, withScripts(server.Config{SDF: servertest.World(fallingBall)},
		scripted{configure: func(*system.Setup) error { return errors.New("no such wheel") }}))
	f.Step(100)
	f.Expect("script0 not loaded: no such wheel")
	if z := f.Pose("ball").Position.Z; z >= 10 {
		t.Errorf("the ball stayed at %v", z)
	}
}

func TestSystemsComeAndGoWithTheirModel(t *testing.T) {
	h := newHome(t)
	f := h.start("")
	model := `<sdf version="1.11"><model name="m"><link name="l"/>` + plugin("probe", "<log>configure pre close</log>") + `</model></sdf>`
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: model}})
	f.Step(1)
	h.expectJournal("on m configure, on m pre")
	f.Request("/world/w/remove", &msgs.Entity{Name: "m"})
	f.Step(1)
	h.expectJournal("on m close")
	f.Expect()
}

func TestARemovedModelComesBackWithItsSystemsAtAReset(t *testing.T) {
	h := newHome(t)
	h.save(h.configPath(), configText(worldEntry("gz-sim-user-commands-system", ""), entry("model", "m", "probe", "<tag>config</tag>")))
	f := h.start(`<model name="m"><link name="l"/>` + plugin("keeper", "<tag>own</tag>") + `</model>`)
	h.journal.take()
	f.Request("/world/w/remove", &msgs.Entity{Name: "m"})
	f.Step(1)
	h.expectJournal("config close, own close")
	h.nextChange()
	h.expectLoaded("UserCommands")

	f.Reset()
	f.Step(1)
	h.expectJournal("own configure, config configure")
	if change := h.nextChange(); !slices.Equal(titlesOf(change.Added), []string{"Keeper", "Probe"}) || change.Reloaded {
		t.Errorf("the reset announced %+v", change)
	}
	f.Expect()
}

func TestWhatASystemSendsAsAResetClosesItDoesNotActAfterwards(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: servertest.World("")})
	lamp := `<sdf version="1.11"><model name="m"><link name="l"><light name="bulb" type="point"/></link>` +
		plugin("libFlashLightPlugin.so", "<light><id>l/bulb</id><duration>0</duration><interval>1</interval></light>") + `</model></sdf>`
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: lamp}})
	f.Step(10)
	f.Reset()
	f.Step(1)
	f.Expect()
}

func TestOnlyASavedConfigIsAnnouncedAsAReload(t *testing.T) {
	h := newHome(t)
	f := h.start("")
	f.Reset()
	f.Step(1)
	if h.latest.Reloaded || len(h.changes) > 0 {
		t.Errorf("the start announced %+v, and a reset %d changes", h.latest, len(h.changes))
	}
	background(t, f)
	h.save(h.configPath(), "<broken>")
	if change := h.nextChange(); !change.Reloaded {
		t.Errorf("a save announced %+v", change)
	}
}

func TestTheWorldKeepsOneOfEachDefaultSystem(t *testing.T) {
	three := plugin("gz-sim-physics-system", "") + plugin("gz-sim-user-commands-system", "") + plugin("gz-sim-scene-broadcaster-system", "")
	h := newHome(t)
	h.start(three+three).Expect("warning: a second Physics", "warning: a second UserCommands", "warning: a second SceneBroadcaster")
	h.expectLoaded("Physics", "UserCommands", "SceneBroadcaster")
}

func TestMessagesArriveAtTheStartOfTheNextStepInOrder(t *testing.T) {
	var heard []float64
	var publishers [2]*transport.Publisher[*msgs.Double]
	f := servertest.Start(t, withScripts(server.Config{}, scripted{
		configure: func(setup *system.Setup) (err error) {
			for i, topic := range []string{"/a", "/b"} {
				publishers[i], _ = transport.Advertise[*msgs.Double](setup.Node, topic)
				_, err = transport.Subscribe(setup.Node, topic, func(m *msgs.Double) { heard = append(heard, m.GetData()) })
			}
			return err
		},
		preUpdate: func(step system.Step, _ *ecs.Store) {
			heard = append(heard, -float64(step.Iterations))
			for i, on := range []int{1, 0, 1} {
				publishers[on].Publish(&msgs.Double{Data: float64(i)})
			}
		},
	}))
	f.Step(2)
	if want := []float64{-1, 0, 1, 2, -2}; !reflect.DeepEqual(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
}

func TestResetCallsResetOrMakesAfresh(t *testing.T) {
	h := newHome(t)
	f := h.start(plugin("probe", "<tag>plain</tag><create>a</create>") + plugin("keeper", "<tag>kept</tag><create>b</create>"))
	a, b, count := f.Entity("a"), f.Entity("b"), f.View().Len()
	spawned := `<sdf version="1.11"><model name="m"><link name="l"/>` + plugin("keeper", "") + `</model></sdf>`
	f.Request("/world/w/create", &msgs.EntityFactory{From: &msgs.EntityFactory_Sdf{Sdf: spawned}})
	f.Step(5)
	h.journal.take()
	f.Reset()
	f.Step(1)
	h.expectJournal("on m close, plain close, plain configure, kept reset")
	if f.Entity("a") != a || f.Entity("b") != b || f.View().Len() != count || f.Iterations() != 1 {
		t.Errorf("after the reset: a=%d b=%d, %d entities; at first: a=%d b=%d, %d", f.Entity("a"), f.Entity("b"), f.View().Len(), a, b, count)
	}
	f.Expect()
}

func TestRunAfterResetEqualsAFreshRunWhateverTheWorkers(t *testing.T) {
	poses := func(f *servertest.Fixture) (all []string) {
		f.Step(3000)
		for link := range component.Link.All(f.View()) {
			all = append(all, fmt.Sprintf("%x", component.WorldPose(f.View(), link)))
		}
		return append(all, f.SimTime().String())
	}
	want := poses(servertest.Start(t, server.Config{File: "demo", Workers: 1, InitialSimTime: time.Hour}))
	f := servertest.Start(t, server.Config{File: "demo", Workers: 8, InitialSimTime: time.Hour})
	f.Step(2500)
	f.Request("/world/demo/remove", &msgs.Entity{Name: "ramp"})
	f.Reset()
	if got := poses(f); !reflect.DeepEqual(got, want) || want[len(want)-1] != "1h0m3s" {
		t.Errorf("after a reset:\n%v\nfresh:\n%v", got, want)
	}
}

func TestWarmStepDoesNotAllocate(t *testing.T) {
	for _, file := range []string{"demo", "testdata/reference/joint_controller_velocity.sdf", "testdata/reference/arm_position_control.sdf"} {
		f := servertest.Start(t, server.Config{File: file, NoSleep: true})
		f.Step(6000)
		if allocations := testing.AllocsPerRun(200, func() { f.Step(1) }); allocations != 0 {
			t.Errorf("%s: %v allocations in a step", file, allocations)
		}
	}
}
