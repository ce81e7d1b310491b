package rigid

import (
	"errors"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/physics/internal/check"
)

// tread is what was commanded of a shape's surface, each part with the step that it is for.
type tread struct {
	slip                physics.Slip
	track               physics.Track
	slipStep, trackStep uint64
}

func (e *engine) treadOf(id physics.ID) (*shape, error) {
	s := e.shapes[id]
	if s == nil {
		return nil, errors.New("there is no such shape")
	}
	if s.tread == nil {
		s.tread = &tread{}
	}
	return s, nil
}

func (e *engine) CommandSlip(id physics.ID, slip physics.Slip) error {
	if !check.AreAmounts(slip.First, slip.Second) {
		return errors.New("slip must be finite and not negative")
	}
	s, err := e.treadOf(id)
	if err != nil {
		return err
	}
	if slip != e.slipOf(s, e.steps) {
		e.disturb(s.body)
	}
	s.tread.slip, s.tread.slipStep = slip, e.steps+1
	return nil
}

func (e *engine) CommandTrack(id physics.ID, track physics.Track) error {
	if err := check.Track(track); err != nil {
		return err
	}
	s, err := e.treadOf(id)
	if err != nil {
		return err
	}
	track.Axle = track.Axle.Normalized()
	if track.Speed != 0 {
		e.disturb(s.body)
	}
	s.tread.track, s.tread.trackStep = track, e.steps+1
	return nil
}

// slipOf returns a shape's slip in a step.
func (e *engine) slipOf(s *shape, step uint64) physics.Slip {
	if s.tread != nil && s.tread.slipStep == step {
		return s.tread.slip
	}
	return physics.Slip{First: s.Surface.Slip1, Second: s.Surface.Slip2}
}

// trackOf returns the track that a shape is in this step, or nil.
func (e *engine) trackOf(s *shape) *physics.Track {
	if s.tread != nil && s.tread.trackStep == e.steps {
		return &s.tread.track
	}
	return nil
}

// applyTreads changes a contact's friction axes as its shapes were commanded. Of two
// tracks that touch, the second lays the axes, and both run.
func (e *engine) applyTreads(c *contact) {
	slipA, slipB := e.slipOf(c.a, e.steps), e.slipOf(c.b, e.steps)
	c.axes[0].slip, c.axes[1].slip = slipA.First+slipB.First, slipA.Second+slipB.Second
	run := c.axes[0].direction.Scale(c.axes[0].speed).AddScaled(c.axes[1].direction, c.axes[1].speed)
	for _, s := range [...]*shape{c.a, c.b} {
		track := e.trackOf(s)
		if track == nil {
			continue
		}
		// On its sides a track is like any other shape.
		if along, ok := project(c.normal.Cross(s.body.Pose.Rotation.Rotate(track.Axle)), c.normal); ok {
			c.axes[0].direction, c.axes[1].direction = along, c.normal.Cross(along)
			c.turning, c.pivot = track.Turning, track.Pivot
			run = run.AddScaled(along, -track.Speed)
		}
	}
	c.axes[0].speed, c.axes[1].speed = run.Dot(c.axes[0].direction), run.Dot(c.axes[1].direction)
}

// turnedAxes returns the friction axes at a point of a track that turns: the first is
// square to the line from the pivot.
func (c *contact) turnedAxes(point vec3) [2]frictionAxis {
	axes := c.axes
	if around, ok := project(c.normal.Cross(point.Sub(c.pivot).Normalized()), c.normal); ok {
		if around.Dot(axes[0].direction) < 0 {
			around = around.Neg()
		}
		axes[0].direction, axes[1].direction = around, c.normal.Cross(around)
	}
	return axes
}
