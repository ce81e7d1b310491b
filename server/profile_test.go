package server_test

import (
	"testing"
	"time"

	"github.com/pergola-sim/pergola/server"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/internal/servertest"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/system"
)

const nap = 2 * time.Millisecond

// sluggard takes at least a nap in every step.
type sluggard struct{}

func (sluggard) Configure(*system.Setup) error     { return nil }
func (sluggard) PreUpdate(system.Step, *ecs.Store) { time.Sleep(nap) }

func startWithSluggard(t *testing.T, profile bool) *servertest.Fixture {
	return servertest.Start(t, server.Config{
		SDF: servertest.World(fallingBall), Profile: profile,
		Plugins: []server.PluginInfo{{EntityType: "world", EntityName: "*", Filename: "sluggard"}},
		Register: func(registry *system.Registry) {
			registry.AddSystem(system.Definition{Filename: "sluggard", Name: "Sluggard", New: func() system.System { return sluggard{} }})
		},
	})
}

func checkProfile(t *testing.T, profile *msgs.SystemProfile, steps uint64) {
	t.Helper()
	seconds, sum := map[string]float64{}, 0.0
	for _, s := range profile.GetSystems() {
		seconds[s.GetTitle()], sum = s.GetSeconds(), sum+s.GetSeconds()
		parts := 0.0
		for _, stage := range s.GetStages() {
			seconds[stage.GetName()], parts = stage.GetSeconds(), parts+stage.GetSeconds()
		}
		if parts > s.GetSeconds() {
			t.Errorf("the stages of %s take longer than it does: %v", s.GetTitle(), s)
		}
	}
	if profile.GetSteps() != steps || seconds["Sluggard"] < nap.Seconds() || sum > profile.GetStepSeconds() ||
		seconds["motion"] <= 0 || seconds["results to entities"] <= 0 {
		t.Errorf("the profile of %d steps is %v", steps, profile)
	}
}

func TestProfileCoversTheWholeRunAcrossAReset(t *testing.T) {
	f := startWithSluggard(t, true)
	f.Step(3)
	f.Reset()
	f.Step(4)
	checkProfile(t, f.Profile(), 7)
}

func TestStepsAreTimedOnlyAfterARequest(t *testing.T) {
	f := startWithSluggard(t, false)
	f.Step(3)
	ask := func() *msgs.SystemProfile {
		return servertest.Ask[*msgs.SystemProfile](f, "/world/w/system/profile", &msgs.Empty{})
	}
	if first := ask(); first.GetSteps() != 0 || first.GetStepSeconds() != 0 {
		t.Errorf("before anyone asked, the profile is %v", first)
	}
	// Asking takes one step, after the answer.
	checkProfile(t, ask(), 1)
	checkProfile(t, ask(), 1)
}
