package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"strconv"
	"time"
)

const (
	// steadyTime is for how long a world whose steps are all alike is timed.
	steadyTime = 1500 * time.Millisecond
	sensorTime = 3 * time.Second
	// pileSteps covers the fall of every layer of the pile. A program has pileTime for
	// them, and is stopped after hopelessTime if at its pace it would need twice that.
	pileSteps    = 1000
	pileTime     = 40 * time.Second
	hopelessTime = 5 * time.Second
	// restSteps is enough for shapes to land and fall asleep.
	restSteps = 2000
	hashSteps = 1000
)

// run is the figures of one process, in SI units.
type run struct {
	Figures map[figure]float64
	// Steps is how many were timed, and Capped says that they were fewer than asked for.
	Steps  uint64 `json:",omitempty"`
	Capped bool   `json:",omitempty"`
}

type figure string

const (
	stepTime   figure = "step"
	startTime  figure = "start"
	peakMemory figure = "memory"
	timeFactor figure = "real-time factor"
	frameRate  figure = "frames a second"
)

// measureStart times a whole process that takes one step.
func (b *bench) measureStart(ctx context.Context, p program, world string) (run, error) {
	r, err := b.start(ctx, p, world, []string{"-s", "-r", "--iterations", "1"})
	if err != nil {
		return run{}, err
	}
	err = r.wait()
	return run{Figures: map[figure]float64{startTime: r.took.Seconds()}}, err
}

// measureSteps times as many steps as fit in steadyTime.
func (b *bench) measureSteps(ctx context.Context, p program, world string) (result run, err error) {
	err = b.observe(ctx, p, world, p.awake(), func(o *observer) error {
		if err := o.play(0); err != nil {
			return err
		}
		done, err := o.watch(func(done progress) bool { return done.took >= steadyTime })
		result = o.stepRun(done)
		return err
	})
	return result, err
}

func (o *observer) stepRun(done progress) run {
	return run{Steps: done.steps, Figures: map[figure]float64{stepTime: done.perStep(), peakMemory: o.peakBytes()}}
}

// measurePile times the same steps in every program, since the later ones cost more.
func (b *bench) measurePile(ctx context.Context, p program, world string) (result run, err error) {
	err = b.observe(ctx, p, world, p.awake(), func(o *observer) error {
		if err := o.play(pileSteps); err != nil {
			return err
		}
		err := o.await("progress", pollInterval, func() bool {
			done := o.progress()
			hopeless := done.took > hopelessTime && pileSteps*done.perStep() > 2*pileTime.Seconds()
			return done.steps >= pileSteps || done.took > pileTime || hopeless
		})
		result = o.stepRun(o.progress())
		result.Capped = result.Steps < pileSteps
		return err
	})
	return result, err
}

// measureField times the loading of a large world, and its steps once it rests.
func (b *bench) measureField(ctx context.Context, p program, world string) (run, error) {
	result, err := b.measureStart(ctx, p, world)
	if err != nil {
		return result, err
	}
	return result, b.observe(ctx, p, world, nil, func(o *observer) error {
		if err := o.play(0); err != nil {
			return err
		}
		if err := o.await("rest", pollInterval, func() bool { return o.progress().steps >= restSteps }); err != nil {
			return err
		}
		done, err := o.watch(func(done progress) bool { return done.took >= steadyTime/2 })
		result.Figures[timeFactor], result.Figures[peakMemory] = done.realTimeFactor(), o.peakBytes()
		return err
	})
}

// measureScaled times the loading and the steps of one world.
func (b *bench) measureScaled(ctx context.Context, p program, world string) (run, error) {
	started, err := b.measureStart(ctx, p, world)
	if err != nil {
		return started, err
	}
	result, err := b.measureSteps(ctx, p, world)
	if err == nil {
		result.Figures[startTime] = started.Figures[startTime]
	}
	return result, err
}

// measureSensor finds the real-time factor with one subscriber to the topic that has the
// world's name. It fails if the subscriber did not get the messages of that time.
func (b *bench) measureSensor(ctx context.Context, p program, world string, rate float64) (result run, err error) {
	err = b.observe(ctx, p, world, []string{"--headless-rendering"}, func(o *observer) error {
		messages, err := o.count("/" + world)
		if err == nil {
			err = o.play(0)
		}
		if err == nil {
			// The first frames wait for shaders to be compiled.
			err = o.await("sensor data", pollInterval, func() bool { return messages.Load() >= 3 })
		}
		if err == nil {
			_, err = o.watch(func(progress) bool { return true })
		}
		if err != nil {
			return err
		}
		before := messages.Load()
		done, err := o.watch(func(done progress) bool { return done.took >= sensorTime })
		got, due := float64(messages.Load()-before), rate*float64(done.steps)*stepSize.Seconds()
		if err == nil && got < 0.85*due-2 {
			return fmt.Errorf("%.0f messages arrived where %.0f were due", got, due)
		}
		result = run{Steps: done.steps, Figures: map[figure]float64{timeFactor: done.realTimeFactor()}}
		return err
	})
	return result, err
}

// stateHash digests the pose of every link after hashSteps.
func (b *bench) stateHash(ctx context.Context, p program, world string) (string, error) {
	file := b.path("poses.json")
	r, err := b.start(ctx, p, world, []string{"-s", "-r", "--no-sleep", "--iterations", strconv.Itoa(hashSteps), "--dump-poses", file})
	if err == nil {
		err = r.wait()
	}
	if err != nil {
		return "", err
	}
	poses, err := os.ReadFile(file)
	digest := sha256.Sum256(poses)
	return fmt.Sprintf("%x", digest[:4]), err
}
