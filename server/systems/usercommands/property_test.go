package usercommands_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/msgs"
)

const ball = `<sdf version='1.11'><model name='ball'><link name='link'><inertial auto='true'/>` +
	`<collision name='c'><geometry><sphere><radius>0.5</radius></sphere></geometry></collision>` +
	`<visual name='v'><geometry><sphere><radius>0.5</radius></sphere></geometry></visual></link></model></sdf>`

func pick[T any](random *rand.Rand, view ecs.View, kind ecs.Component[T]) ecs.Entity {
	all := []ecs.Entity{ecs.None}
	for e := range kind.All(view) {
		all = append(all, e)
	}
	return all[len(all)-1-random.IntN(max(1, len(all)-1))]
}

// randomEdit returns an edit in text form. Many are of the wrong kind of entity, and so are refused.
func randomEdit(random *rand.Rand, view ecs.View, folder string) string {
	number := func() float64 { return 0.2 + float64(random.IntN(80))/100 }
	vector := func() string { return fmt.Sprintf("{x: %v, y: %v, z: %v}", 2*number(), 2*number(), 2*number()) }
	color := func() string { return fmt.Sprintf("{r: %.2f, g: %.2f, b: %.2f, a: 1}", number(), number(), number()) }
	pose := fmt.Sprintf("{position %s, orientation {x: %v, y: %v, z: %v, w: 1}}", vector(), number(), number(), number())
	anything := pick(random, view, component.Pose)
	on := func(e ecs.Entity, format string, args ...any) string {
		return fmt.Sprintf("entity: %d, ", e) + fmt.Sprintf(format, args...)
	}
	edits := []string{
		fmt.Sprintf(`insert {sdf: %q, allow_renaming: true, pose %s}`, ball, pose),
		fmt.Sprintf(`insert {sdf_filename: %q, allow_renaming: true, pose %s}`, filepath.Join(folder, "models", "arm"), pose),
		on(component.TopLevel(view, anything), "remove {}"),
		on(component.TopLevel(view, anything), "copy %s", pose),
		on(component.TopLevel(view, anything), "world_pose %s", pose),
		on(anything, "world_pose %s", pose),
		on(anything, "pose %s", pose),
		on(anything, "resize %s", vector()),
		on(anything, "geometry {cylinder {radius: %v, length: %v}}", number(), number()),
		on(pick(random, view, component.Model), "is_static: %v", random.IntN(2) == 0),
		on(anything, "mass: %v", number()),
		on(anything, "color %s", color()),
		on(anything, "emissive %s", color()),
		on(anything, "transparency: %v", number()),
		on(pick(random, view, component.Light), "light {intensity: %.2f, range: 7, diffuse %s, direction %s}", number(), color(), vector()),
		on(pick(random, view, component.Joint), "joint_position: %v", number()),
		on(pick(random, view, component.Joint), "joint_position: %v", -number()),
		"gravity " + vector(),
		fmt.Sprintf("step_size: %.4f", number()/100),
		fmt.Sprintf("real_time_factor: %v", number()),
	}
	return edits[random.IntN(len(edits))]
}

// editAtRandom returns the state before the first step and after each, and fails if a refusal changes anything.
func editAtRandom(s scene, random *rand.Rand, folder string, attempts int) []map[string]facts {
	s.t.Helper()
	states := []map[string]facts{s.state()}
	for range attempts {
		request := s.request(randomEdit(random, s.View(), folder))
		if random.IntN(5) == 0 {
			request.Edits = append(request.Edits, s.request(randomEdit(random, s.View(), folder)).GetEdits()...)
		}
		reply := s.send(request)
		if int(reply.GetHistory().GetUndoSteps()) == len(states) {
			states = append(states, s.state())
		} else if diff := difference(states[len(states)-1], s.state()); diff != "" {
			s.t.Fatalf("%v made no step (%s), but changed:\n%s", request, reply.GetError(), diff)
		}
	}
	return states
}

func TestRandomEditsAreUndoneAndRedone(t *testing.T) {
	for seed := range uint64(5) {
		s := open(t, workshop)
		states := editAtRandom(s, rand.New(rand.NewPCG(seed, 1)), "testdata/workshop", 40)
		if len(states) < 15 {
			t.Fatalf("seed %d: only %d edits were accepted", seed, len(states)-1)
		}
		expect := func(what string, step int, reply *msgs.EditReply) {
			t.Helper()
			if diff := difference(states[step], s.state()); diff != "" || reply.GetHistory().GetUnsaved() != (step > 0) {
				t.Fatalf("seed %d: %s to step %d gave %v and (-want +got):\n%s", seed, what, step, reply, diff)
			}
		}
		for step := len(states) - 2; step >= 0; step-- {
			expect("undoing", step, s.undo())
		}
		for step := 1; step < len(states); step++ {
			expect("redoing", step, s.redo())
		}
		s.Reset()
		for step := 1; step < len(states); step++ {
			expect("redoing after a reset", step, s.redo())
		}
		s.Expect()
	}
}

func TestRandomlyEditedWorldsAreSavedAsTheyStand(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			file, random := copyOfWorkshop(t), rand.New(rand.NewPCG(seed, 2))
			s := open(t, file)
			// The second time, the edits meet what the first save wrote.
			for _, path := range []string{filepath.Join(t.TempDir(), "elsewhere.sdf"), file} {
				editAtRandom(s, random, filepath.Dir(file), 30)
				s, _ = s.saveAndReopen(path)
			}
		})
	}
}
