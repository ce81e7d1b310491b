package rigid_test

import (
	"math"
	"testing"

	"github.com/pergola-sim/pergola/server/physics"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

func TestBoxDoesNotCreepOnASlope(t *testing.T) {
	w := onSlope(t, 20*degree, alongX)
	b := w.add(cube(0.2), 1, at(0, 0, 0.1))
	w.run(10)
	w.nearVec("position", w.position(b), v(0, 0, 0.1), 1e-6)
}

func TestBoxSlidesPastTheAngleOfFrictionOnEachAxis(t *testing.T) {
	for _, c := range []struct {
		downhill vec3
		mu       float64
	}{{alongX, 0.3}, {alongY, 0.6}} {
		for _, excess := range []float64{-0.5 * degree, 0.5 * degree, 10 * degree} {
			angle := math.Atan(c.mu) + excess
			w := onSlope(t, angle, c.downhill)
			b := w.add(box(0.5, 0.5, 0.1), 1, at(0, 0, 0.05), surface(func(s *sdf.Surface) { s.Mu, s.Mu2 = 0.3, 0.6 }))
			w.run(1)
			speed := max(0, gravity*(math.Sin(angle)-c.mu*math.Cos(angle)))
			w.nearVec("velocity", w.velocity(b), c.downhill.Scale(speed), 1e-4)
		}
	}
}

func TestFirstFrictionAxisOfARampPointsUphill(t *testing.T) {
	const angle = 20 * degree
	w := inAir(t, awake)
	ramp := turned(at(0, 0, 0), angle, 0, 1)
	w.add(plane(), 0, ramp)
	b := w.add(box(0.5, 0.5, 0.1), 1, ramp.Mul(at(0, 0, 0.05)), surface(func(s *sdf.Surface) { s.Mu = 0.1 }))
	w.run(1)
	w.near("speed", w.velocity(b).Length(), gravity*(math.Sin(angle)-0.1*math.Cos(angle)), 1e-4)
}

func TestFrictionDirectionIsInItsFrame(t *testing.T) {
	for frame, yaw := range map[string]float64{"": 30 * degree, sdf.WorldFrame: 0, "marker": -45 * degree} {
		w := onSlope(t, 20*degree, alongX)
		sled := w.add(box(0.5, 0.5, 0.1), 1, turned(at(0, 0, 0.05), 0, 0, 30*degree), func(b *physics.Body) {
			s := &b.Shapes[0]
			s.Surface.Mu, s.Surface.FrictionDirection, s.Surface.FrictionFrame = 0, alongX, frame
			if frame == "marker" {
				s.FrictionBody = w.lastID + 1
			}
		})
		w.add(cube(1), 0, turned(at(0, 0, 9), 0, 0, -45*degree))
		w.run(1)
		sin, cos := math.Sincos(yaw)
		w.nearVec("velocity in the frame "+frame, w.velocity(sled), v(cos, sin, 0).Scale(gravity*math.Sin(20*degree)*cos), 1e-4)
	}
}

func TestSlipGivesSpeedInProportionToForce(t *testing.T) {
	const slip, mass, angle = 0.01, 4.0, 10 * degree
	for _, g := range []sdf.Geometry{sphere(0.1), cylinder(0.1, 0.05), cylinder(0.1, 0.5), cube(0.2)} {
		w := onSlope(t, angle, alongY)
		wheel := w.add(g, mass, lying(at(0, 0, 0.1)), surface(func(s *sdf.Surface) { s.Slip2 = slip }))
		// Two slides keep it from rolling.
		carriage := w.add(cube(0.1), 1e-9, at(0, 0, 1), shapeless)
		w.join(sdf.Prismatic, nil, carriage, vec3{}, alongY)
		w.join(sdf.Prismatic, carriage, wheel, vec3{}, alongZ)
		w.run(1)
		w.near("speed of a "+string(g.Shape), w.velocity(wheel).Y, slip*mass*gravity*math.Sin(angle), 1e-5)
	}
}

func TestRoundShapesRollTrue(t *testing.T) {
	const angle, radius = 15 * degree, 0.1
	capsule := sdf.Geometry{Shape: sdf.Capsule, Radius: radius, Length: 0.3}
	spheroid := sdf.Geometry{Shape: sdf.Ellipsoid, Radii: v(radius, radius, 0.25)}
	for _, floor := range []sdf.Geometry{plane(), box(20, 2, 1)} {
		for _, g := range []sdf.Geometry{sphere(radius), cylinder(radius, 0.05), cylinder(radius, 0.6), capsule, spheroid} {
			t.Run(string(g.Shape+" on "+floor.Shape), func(t *testing.T) {
				w := inSpace(t, awake)
				w.must(w.SetGravity(v(math.Sin(angle), 0, -math.Cos(angle)).Scale(gravity)))
				w.add(floor, 0, at(0, 0, -floor.Size.Z/2))
				b := w.add(g, 2, lying(at(0, 0, radius)))
				bump := 0.0
				w.watch(2, func() { bump = max(bump, math.Abs(w.velocity(b).Z)) })
				speed := 2 * gravity * math.Sin(angle) / (1 + gyration(g).Z/(radius*radius))
				w.nearVec("velocity", w.velocity(b), v(speed, 0, 0), 1e-4)
				w.nearVec("spin", w.spin(b), v(0, speed/radius, 0), 1e-3)
				w.near("vertical speed", bump, 0, 1e-5)
			})
		}
	}
}

func TestWheelDoesNotFeelSeams(t *testing.T) {
	for _, g := range []sdf.Geometry{sphere(0.1), cylinder(0.1, 0.05), cube(0.2)} {
		cross := func(tiled bool) vec3 {
			w := inAir(t, awake)
			if !tiled {
				w.add(plane(), 0, spatial.Identity())
			}
			for x := 0.0; tiled && x < 6; x += 0.5 {
				w.add(box(0.5, 1, 0.2), 0, at(x, 0, -0.1))
			}
			rolls := map[bool]float64{true: 1}[g.Shape != sdf.Box]
			b := w.add(g, 1, lying(at(0, 0, 0.1)), moving(v(2, 0, 0), v(0, 20*rolls, 0)), mu(rolls))
			bump := 0.0
			w.watch(2, func() { bump = max(bump, math.Abs(w.velocity(b).Z)) })
			w.near("vertical speed of a "+string(g.Shape), bump, 0, 1e-3)
			return w.position(b)
		}
		if flat, tiled := cross(false), cross(true); flat.Sub(tiled).Length() > 1e-4 || flat.X < 3.99 {
			t.Errorf("a %s ends at %v on a plane and at %v on tiles", g.Shape, flat, tiled)
		}
	}
}

func TestCylinderSpunOnItsSideStops(t *testing.T) {
	for _, length := range []float64{0.15, 0.6} {
		w := onGround(t, sleepy)
		b := w.add(cylinder(0.1, length), 1, lying(at(0, 0, 0.1)), moving(vec3{}, v(0, 0, 3)))
		w.run(2)
		w.near("spin", w.spin(b).Z, 0, 1e-4)
	}
}

func TestConveyorCarriesABox(t *testing.T) {
	w := inAir(t, sleepy)
	w.add(box(10, 10, 1), 0, turned(at(0, 0, -0.5), 0, 0, math.Pi/2), func(b *physics.Body) { b.Shapes[0].SurfaceVelocity = v(0.5, 0, 0) })
	parcel := w.add(box(0.3, 0.3, 0.1), 1, at(0, 0, 0.05), mu(0.1))
	w.run(0.25)
	w.nearVec("velocity while it slips", w.velocity(parcel), v(0, 0.25*0.1*gravity, 0), 1e-4)
	w.run(2)
	w.nearVec("velocity", w.velocity(parcel), v(0, 0.5, 0), 1e-6)
}

func TestTrackDrivesItsOwnBody(t *testing.T) {
	w := onGround(t, sleepy)
	tank := w.add(box(1, 0.5, 0.2), 10, at(0, 0, 0.1), func(b *physics.Body) { b.Shapes[0].SurfaceVelocity = v(-0.3, 0, 0) })
	w.run(1)
	w.nearVec("velocity", w.velocity(tank), v(0.3, 0, 0), 1e-6)
}
