package server_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/transport"
)

// These tests run on synctest's clock, which moves only while every goroutine
// sleeps. They are exact on any machine, and a loop that spun would never end.

func pacedWorld(factor float64) string {
	return servertest.World(ownSystemsOnly + fmt.Sprintf(
		`<physics name="p" type="ignored"><max_step_size>0.01</max_step_size><real_time_factor>%v</real_time_factor></physics>`, factor))
}

func TestPacing(t *testing.T) {
	for name, c := range map[string]struct {
		factor, rate float64
		want         time.Duration
	}{
		"real time":   {factor: 1, want: time.Second},
		"half speed":  {factor: 0.5, want: 2 * time.Second},
		"unthrottled": {factor: 0, want: 0},
		"update rate": {factor: 0, rate: 20, want: 5 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := servertest.Start(t, withScripts(server.Config{SDF: pacedWorld(c.factor), Running: true, UpdateRate: c.rate}, scripted{}))
				start := time.Now()
				must(t, f.Run(t.Context(), 101))
				if took := time.Since(start); took != c.want || f.SimTime() != 1010*time.Millisecond {
					t.Errorf("%v of simulated time took %v, want %v", f.SimTime(), took, c.want)
				}
			})
		})
	}
}

func TestASpeedThatIsAskedForLaterBeatsTheUpdateRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := servertest.Start(t, withScripts(server.Config{SDF: pacedWorld(1), Running: true, UpdateRate: 20}, scripted{
			preUpdate: func(step system.Step, store *ecs.Store) {
				if world := component.WorldEntity(store); step.Iterations == 10 {
					physics := component.Physics.Of(store, world)
					physics.RealTimeFactor = 2
					component.Physics.Set(store, world, physics)
				}
			},
		}))
		start := time.Now()
		must(t, f.Run(t.Context(), 111))
		if took, want := time.Since(start), 10*50*time.Millisecond+100*5*time.Millisecond; took != want {
			t.Errorf("ten steps at 20 Hz and a hundred at twice real time took %v, want %v", took, want)
		}
	})
}

func TestTheUpdateRateShowsAsASpeedButIsNotSaved(t *testing.T) {
	f := servertest.Start(t, server.Config{SDF: pacedWorld(1), UpdateRate: 500})
	if factor := component.Physics.Of(f.View(), component.WorldEntity(f.View())).RealTimeFactor; factor != 5 {
		t.Errorf("500 steps of 10 ms a second show as %v times real time", factor)
	}
	text := servertest.Ask[*msgs.StringMsg](f, "/world/w/generate_world_sdf", &msgs.SdfGeneratorConfig{}).GetData()
	if !strings.Contains(text, "<real_time_factor>1</real_time_factor>") {
		t.Errorf("the world is saved as:\n%s", text)
	}
}

func TestAStallIsNamedAndNotFollowedByARush(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := servertest.Start(t, withScripts(server.Config{SDF: pacedWorld(1), Running: true}, scripted{
			preUpdate: func(step system.Step, _ *ecs.Store) {
				if step.Iterations == 1 {
					time.Sleep(time.Minute)
				}
			},
		}))
		start := time.Now()
		must(t, f.Run(t.Context(), 102))
		if took := time.Since(start); took != time.Minute+time.Second {
			t.Errorf("took %v, want the stall and one second", took)
		}
		f.Expect("script0 has been in one call for over 5s")
	})
}

func TestAPausedWorldRestsAlthoughASystemHearsTheClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls = 1000
		heard := 0
		f := servertest.Start(t, withScripts(server.Config{SDF: pacedWorld(1)}, scripted{
			configure: func(setup *system.Setup) error {
				_, err := transport.Subscribe(setup.Node, "/clock", func(*msgs.Clock) {
					if heard++; heard == calls {
						system.Emit(setup.Events, system.Stop{})
					}
				})
				return err
			},
		}))
		start := time.Now()
		must(t, f.Run(t.Context(), 0))
		if took := time.Since(start); took < calls*time.Second/100 {
			t.Errorf("the systems were called %d times in %v, want at most 100 times a second", calls, took)
		}
	})
}

func TestControlService(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pausedCalls := make(chan system.Step, 1)
		f := servertest.Start(t, withScripts(server.Config{SDF: pacedWorld(0.5)}, scripted{
			preUpdate: func(step system.Step, _ *ecs.Store) {
				if step.Paused && len(pausedCalls) == 0 {
					pausedCalls <- step
				}
			},
		}))
		inbox := transport.NewInbox()
		node := f.Bus().NewNodeWithInbox(inbox)
		defer node.Close()
		var stats *msgs.WorldStatistics
		_, err := transport.Subscribe(node, "/world/w/stats", func(m *msgs.WorldStatistics) { stats = m })
		must(t, err)
		defer background(t, f)()

		after := func(request *msgs.WorldControl, wait time.Duration, paused bool, iterations uint64) {
			t.Helper()
			reply, err := transport.Call[*msgs.Boolean](t.Context(), node, "/world/w/control", request)
			time.Sleep(wait)
			synctest.Wait()
			inbox.Drain()
			if !reply.GetData() || stats.GetPaused() != paused || stats.GetIterations() != iterations {
				t.Errorf("after {%v}: reply %v %v, stats {%v}; want paused %v at step %d", request, reply, err, stats, paused, iterations)
			}
		}
		after(&msgs.WorldControl{Pause: true}, time.Second, true, 0)
		if step := <-pausedCalls; step.Dt != 0 || step.Iterations != 0 {
			t.Errorf("while paused a system was given %+v", step)
		}
		after(&msgs.WorldControl{Pause: true, Step: true}, time.Second, true, 1)
		after(&msgs.WorldControl{Pause: true, MultiStep: 9}, time.Second, true, 10)
		after(&msgs.WorldControl{}, 2010*time.Millisecond, false, 111)
		if math.Abs(stats.GetRealTimeFactor()-0.5) > 1e-9 {
			t.Errorf("the real-time factor is %v, want 0.5", stats.GetRealTimeFactor())
		}
		after(&msgs.WorldControl{RunToSimTime: msgs.NewTime(2 * time.Second)}, 9*time.Second, true, 200)
		after(&msgs.WorldControl{Pause: true, Reset_: &msgs.WorldReset{All: true}}, time.Second, true, 0)
		f.Expect()
	})
}

func TestEventsPauseAndStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var events *system.Events
		f := servertest.Start(t, withScripts(server.Config{SDF: pacedWorld(1), Running: true}, scripted{
			configure: func(setup *system.Setup) error { events = setup.Events; return nil },
			preUpdate: func(step system.Step, _ *ecs.Store) {
				if step.Paused {
					system.Emit(events, system.Stop{})
				} else if step.Iterations == 7 {
					system.Emit(events, system.Pause{Paused: true})
				}
			},
		}))
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		must(t, f.Run(ctx, 0))
		if f.Iterations() != 7 || ctx.Err() != nil {
			t.Errorf("ended after %d steps (%v), want 7", f.Iterations(), ctx.Err())
		}
	})
}
