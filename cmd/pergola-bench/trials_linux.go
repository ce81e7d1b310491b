package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// outclassed is how much worse than Gazebo's other engine one must be in the first round
// to be left out of the rest.
const outclassed = 1.3

// trial is one kind of run on one world.
type trial struct {
	// row is the name by which it is chosen, and key that under which its runs are kept.
	row, key, world string
	programs        []string
	measure         func(b *bench, ctx context.Context, p program, world string) (run, error)
	// decides is the figure by which one of Gazebo's engines is the faster.
	decides figure
	hashed  bool
}

func allTrials() (trials []trial) {
	rivals := []string{pergolaName, dartName, bulletName}
	for _, world := range []string{"three", "rover", "fleet_50", "chains_20"} {
		trials = append(trials, trial{world, world, world, programNames, (*bench).measureSteps, stepTime, true})
	}
	sensor := func(world string, rate float64) trial {
		return trial{world, world, world, rivals, func(b *bench, ctx context.Context, p program, world string) (run, error) {
			return b.measureSensor(ctx, p, world, rate)
		}, timeFactor, false}
	}
	trials = append(trials,
		trial{"pile_300", "pile_300", "pile_300", programNames, (*bench).measurePile, stepTime, true},
		trial{"start", "start", "three", programNames, (*bench).measureStart, startTime, false},
		// Gazebo takes 10 GB and over half a minute to load the field.
		trial{"field_3000", "field_3000", "field_3000", rivals[:1], (*bench).measureField, startTime, false},
		sensor("camera", 30), sensor("lidar", 10),
		trial{"first_frame", "first_frame", paintedWorld, rivals[:2], (*bench).measureFirstFrame, startTime, false},
		trial{"window", "window", "pile_300", rivals[:1], (*bench).measureFrameRate, frameRate, false},
	)
	for _, s := range scalings {
		for _, world := range []string{s.world(s.count), s.world(10 * s.count)} {
			trials = append(trials, trial{s.things, world, world, rivals[:1], (*bench).measureScaled, stepTime, false})
		}
	}
	return trials
}

func trialNames() (names []string) {
	for _, t := range allTrials() {
		names = append(names, t.row)
	}
	return slices.Compact(names)
}

func chooseTrials(rows string) ([]trial, error) {
	names, err := choose("row", rows, trialNames())
	return slices.DeleteFunc(allTrials(), func(t trial) bool { return !slices.Contains(names, t.row) }), err
}

// bench is a folder of worlds, homes and logs.
type bench struct {
	folder string
	runs   int
}

func newBench() (*bench, error) {
	folder, err := os.MkdirTemp("", "pergola-bench")
	if err != nil {
		return nil, err
	}
	b := &bench{folder: folder}
	err = writeWorlds(folder)
	for _, name := range programNames {
		err = errors.Join(err, os.Mkdir(b.path("home-"+name), 0o755))
	}
	if err != nil {
		b.close()
	}
	return b, err
}

func (b *bench) path(name string) string { return filepath.Join(b.folder, name) }

func (b *bench) close() { _ = os.RemoveAll(b.folder) }

// turn is a program's place in every round.
type turn struct {
	trial   trial
	program program
	took    time.Duration
	// chances is how often it may yet fail.
	chances int
}

// turnsOf lists a round. Gazebo loses a request now and then and hangs, so it may fail a trial once.
func turnsOf(trials []trial, programs []program) (turns []*turn) {
	for _, t := range trials {
		for _, p := range programs {
			next := &turn{trial: t, program: p, chances: 1}
			if p.isGazebo() {
				next.chances++
			}
			if slices.Contains(t.programs, p.name) {
				turns = append(turns, next)
			}
		}
	}
	return turns
}

// runRounds replaces the trials' results with new ones.
func (b *bench) runRounds(ctx context.Context, trials []trial, programs []program, into *results, rounds int, budget time.Duration) (failures error) {
	deadline, turns := time.Now().Add(budget), turnsOf(trials, programs)
	for _, t := range trials {
		into.forget(t.key)
	}
	for round := range rounds {
		for _, t := range turns {
			if ctx.Err() != nil || t.chances == 0 || round > 0 && (time.Until(deadline) < t.took || into.isSettled(t.trial, t.program)) {
				continue
			}
			began := time.Now()
			outcome, err := b.take(ctx, t, into, round)
			if t.took = time.Since(began); err != nil {
				outcome, t.chances = err.Error(), t.chances-1
			}
			log.Printf("round %d  %-16s %-8s %5.1f s  %s", round+1, t.trial.key, t.program.name, t.took.Seconds(), outcome)
		}
	}
	for _, t := range turns {
		if t.chances == 0 || len(into.Runs[t.trial.key][t.program.name]) == 0 {
			failures = errors.Join(failures, fmt.Errorf("%s failed on %s", columnTitles[t.program.name], t.trial.key))
		}
	}
	return failures
}

func (b *bench) take(ctx context.Context, t *turn, into *results, round int) (outcome string, err error) {
	result, err := t.trial.measure(b, ctx, t.program, t.trial.world)
	if err != nil {
		return "", err
	}
	into.add(t.trial.key, t.program.name, result)
	// Two hashes are enough to show that a run repeats.
	if t.trial.hashed && t.program.name == pergolaName && round < 2 {
		hash, err := b.stateHash(ctx, t.program, t.trial.world)
		if err != nil {
			return "", err
		}
		if first := into.Hashes[t.trial.key]; first != "" && first != hash {
			return "", fmt.Errorf("the state hash was %s, and is now %s", first, hash)
		}
		into.Hashes[t.trial.key] = hash
	}
	return t.trial.decides.format(result.Figures[t.trial.decides]), nil
}
