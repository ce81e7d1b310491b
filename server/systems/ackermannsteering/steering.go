package ackermannsteering

import (
	"errors"
	"math"

	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/system"
	"github.com/pergola-sim/pergola/server/systems/internal/actuator"
	"github.com/pergola-sim/pergola/server/systems/internal/vehicle"
)

// steering turns the front wheels. A curvature is one over the radius of a turn, positive to the left.
type steering struct {
	left, right            actuator.Joints
	wheelbase, limit, gain float64
}

func (s *steering) configure(setup *system.Setup) error {
	params := setup.Params
	s.wheelbase, s.gain = vehicle.Dimension(params, "wheel_base", 1), params.Float("steer_p_gain", 1)
	if s.limit = params.Float("steering_limit", 0.5); s.limit < 0 || s.limit > math.Pi {
		params.Report(params.Place("steering_limit").Errorf("<steering_limit> is %v", s.limit).Advise("give the largest angle to either side, in radians"))
	}
	var left, right error
	s.left, left = actuator.FindListed(setup, "left_steering_joint", 0)
	s.right, right = actuator.FindListed(setup, "right_steering_joint", 0)
	return errors.Join(left, right)
}

// curvatureFor returns the one that comes nearest to a velocity. A car that stands turns its wheels to the limit.
func (s *steering) curvatureFor(velocity vehicle.Motion) float64 {
	const slightestTurn = 0.001 // radians a second
	if math.Abs(velocity.Turn) < slightestTurn {
		return 0
	}
	// The sine, and not the tangent, is Gazebo's choice, and sets the tightest circle that robots are tuned to.
	sin, _ := spatial.Sincos(s.limit)
	tightest := math.Abs(sin / s.wheelbase)
	if velocity.Forward == 0 {
		return math.Copysign(tightest, velocity.Turn)
	}
	return max(-tightest, min(tightest, velocity.Turn/velocity.Forward))
}

// curvatureAt returns the one that a wheel in the middle gives at an angle.
func (s *steering) curvatureAt(angle float64) float64 {
	sin, cos := spatial.Sincos(angle)
	return sin / (cos * s.wheelbase)
}

// curvature returns the one that the wheels now give.
func (s *steering) curvature(r ecs.Reader) float64 {
	left, _, _ := s.left.State(r)
	right, _, _ := s.right.State(r)
	return s.curvatureAt((left + right) / 2)
}

// follow turns wheels that pivot a width apart towards a curvature. The inner one turns further.
func (s *steering) follow(store *ecs.Store, curvature, width float64) {
	ahead, aside := s.wheelbase*curvature, float64(width*curvature/2)
	s.turn(store, &s.left, ahead/(1-aside))
	s.turn(store, &s.right, ahead/(1+aside))
}

func (s *steering) turn(store *ecs.Store, joints *actuator.Joints, slope float64) {
	angle, _, _ := joints.State(store)
	joints.SetVelocity(store, s.gain*(spatial.Atan2(slope, 1)-angle))
}
