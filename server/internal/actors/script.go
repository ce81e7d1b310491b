package actors

import (
	"math"
	"sort"
	"time"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/internal/blend"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// at returns an actor's pose in its script's frame, and its animation, at a time since its start.
func at(actor *sdf.Actor, elapsed time.Duration) (spatial.Pose, component.Frame) {
	script := actor.Script
	elapsed = max(0, elapsed-script.Delay)
	if len(script.Trajectories) == 0 {
		var frame component.Frame
		if len(actor.Animations) > 0 {
			frame.Time = wrap(elapsed.Seconds(), actor.Animations[0].Clip.Duration(), script.Loop)
		}
		return spatial.Identity(), frame
	}
	trajectory, elapsed := current(script, elapsed)
	points := trajectory.Waypoints
	leg, fraction := locate(points, elapsed)
	frame := component.Frame{Animation: trajectory.Animation}
	if len(actor.Animations) > 0 {
		animation := actor.Animations[frame.Animation]
		frame.Time = wrap(elapsed.Seconds(), animation.Clip.Duration(), true)
		distance := blend.Number(points[leg].Distance, points[min(leg+1, len(points)-1)].Distance, fraction)
		if animation.InterpolateX && distance > 0 {
			frame.Time = animation.Clip.TimeAt(distance / actor.Skin.Scale.X)
		}
	}
	return spline(trajectory).pose(leg, fraction), frame
}

func wrap(seconds, length float64, loop bool) float64 {
	if loop && length > 0 {
		return math.Mod(seconds, length)
	}
	return min(seconds, length)
}

func duration(t sdf.Trajectory) time.Duration { return t.Waypoints[len(t.Waypoints)-1].Time }

// current returns the trajectory that is running, and for how long it has been. The
// instant at which one ends still belongs to it.
func current(script sdf.Script, elapsed time.Duration) (sdf.Trajectory, time.Duration) {
	var total time.Duration
	for _, t := range script.Trajectories {
		total += duration(t)
	}
	if script.Loop && total > 0 && elapsed > 0 {
		elapsed = (elapsed-1)%total + 1
	}
	last := len(script.Trajectories) - 1
	for _, t := range script.Trajectories[:last] {
		if elapsed <= duration(t) {
			return t, elapsed
		}
		elapsed -= duration(t)
	}
	return script.Trajectories[last], min(elapsed, duration(script.Trajectories[last]))
}

// locate returns the last waypoint that has been reached, and the fraction of the way to the next.
func locate(points []sdf.Waypoint, elapsed time.Duration) (leg int, fraction float64) {
	next := sort.Search(len(points), func(i int) bool { return points[i].Time > elapsed })
	if next == len(points) {
		return next - 1, 0
	}
	return next - 1, float64(elapsed-points[next-1].Time) / float64(points[next].Time-points[next-1].Time)
}
