package spatial_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pergola-sim/pergola/server/spatial"
)

const samples = 5000

func randomVec(random *rand.Rand) spatial.Vec3 {
	return spatial.V(random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
}

func randomPose(random *rand.Rand) spatial.Pose {
	return spatial.Pose{Position: randomVec(random), Rotation: spatial.AxisAngle(randomVec(random).Normalized(), 7*random.Float64())}
}

func expectNear(t *testing.T, what string, got, want spatial.Vec3) {
	t.Helper()
	if !(got.Sub(want).Length() < 1e-11) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func TestTrigonometryAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range samples {
		angle := random.NormFloat64() * math.Pow(10, random.Float64()*8-4)
		sin, cos := spatial.Sincos(angle)
		if math.Abs(sin-math.Sin(angle)) > 5e-16 || math.Abs(cos-math.Cos(angle)) > 5e-16 {
			t.Fatalf("Sincos(%v) = %v, %v", angle, sin, cos)
		}
		y, x := random.NormFloat64(), angle
		if got := spatial.Atan2(y, x); math.Abs(got-math.Atan2(y, x)) > 1e-15 {
			t.Fatalf("Atan2(%v, %v) = %v, want %v", y, x, got, math.Atan2(y, x))
		}
	}
	if sin, _ := spatial.Sincos(math.Inf(1)); !math.IsNaN(sin) {
		t.Errorf("the sine of infinity is %v", sin)
	}
}

func TestRollPitchYawTurnAboutFixedAxes(t *testing.T) {
	const quarter = math.Pi / 2
	expectNear(t, "yaw", spatial.RPY(0, 0, quarter).Rotate(spatial.V(1, 0, 0)), spatial.V(0, 1, 0))
	expectNear(t, "pitch", spatial.RPY(0, quarter, 0).Rotate(spatial.V(1, 0, 0)), spatial.V(0, 0, -1))
	expectNear(t, "roll, then yaw", spatial.RPY(quarter, 0, quarter).Rotate(spatial.V(0, 0, 1)), spatial.V(1, 0, 0))
	for _, pitch := range []float64{quarter, -quarter} {
		locked := spatial.RPY(0.3, pitch, -1.1)
		if angle := spatial.RPY(locked.RPY()).Inverse().Mul(locked).Angle(); angle > 1e-7 {
			t.Errorf("at a pitch of %v the round trip is off by %v", pitch, angle)
		}
	}
}

func TestRotationsAndPosesCompose(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range samples {
		a, b, point := randomPose(random), randomPose(random), randomVec(random)
		q := a.Rotation
		expectNear(t, "composition", a.Mul(b).Apply(point), a.Apply(b.Apply(point)))
		expectNear(t, "inverse", a.Inverse().Apply(a.Apply(point)), point)
		expectNear(t, "matrix", q.Matrix().Apply(point), q.Rotate(point))
		expectNear(t, "matrix product", q.Matrix().Mul(b.Rotation.Matrix()).Apply(point), q.Mul(b.Rotation).Rotate(point))
		expectNear(t, "angles", spatial.RPY(q.RPY()).Rotate(point), q.Rotate(point))

		tensor := spatial.Diagonal(spatial.V(1, 2, 3)).Rotated(q)
		expectNear(t, "turned tensor", tensor.Apply(q.Rotate(spatial.V(0, 1, 0))), q.Rotate(spatial.V(0, 2, 0)))
		expectNear(t, "matrix inverse", tensor.Inverse().Apply(tensor.Apply(point)), point)

		from, to := point.Normalized(), b.Position.Normalized()
		expectNear(t, "between", spatial.Between(from, to).Rotate(from), to)
		expectNear(t, "between opposites", spatial.Between(from, from.Neg()).Rotate(from), from.Neg())
	}
}

func TestRotationVectorsTakeTheShortWay(t *testing.T) {
	quarter := spatial.V(0, 0, math.Pi/2)
	expectNear(t, "a quarter turn", spatial.FromRotationVector(quarter).Rotate(spatial.V(1, 0, 0)), spatial.V(0, 1, 0))
	expectNear(t, "there and back", spatial.FromRotationVector(quarter).RotationVector(), quarter)
	expectNear(t, "three quarters", spatial.FromRotationVector(quarter.Scale(3)).RotationVector(), quarter.Neg())
	expectNear(t, "none", spatial.FromRotationVector(spatial.Vec3{}).RotationVector(), spatial.Vec3{})
}
