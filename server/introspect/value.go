package introspect

import (
	"math"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/msgs/classic"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/spatial"
)

// Value lists the types that an item may have.
type Value interface {
	float64 | int | string | bool | spatial.Vec3 | sdf.Color | spatial.Pose | spatial.Quat | time.Duration
}

// Encode returns a value as it is published. An int that is too large for INT32 becomes a DOUBLE.
func Encode[T Value](value T) *classic.Any {
	switch v := any(value).(type) {
	case float64:
		return &classic.Any{Type: classic.Any_DOUBLE.Enum(), DoubleValue: &v}
	case int:
		if v < math.MinInt32 || v > math.MaxInt32 {
			return Encode(float64(v))
		}
		return &classic.Any{Type: classic.Any_INT32.Enum(), IntValue: proto.Int32(int32(v))}
	case string:
		return &classic.Any{Type: classic.Any_STRING.Enum(), StringValue: proto.String(strings.ToValidUTF8(v, "\uFFFD"))}
	case bool:
		return &classic.Any{Type: classic.Any_BOOLEAN.Enum(), BoolValue: &v}
	case spatial.Vec3:
		return &classic.Any{Type: classic.Any_VECTOR3D.Enum(), Vector3DValue: vector(v)}
	case sdf.Color:
		r, g, b, a := float32(v.R), float32(v.G), float32(v.B), float32(v.A)
		return &classic.Any{Type: classic.Any_COLOR.Enum(), ColorValue: &classic.Color{R: &r, G: &g, B: &b, A: &a}}
	case spatial.Pose:
		pose := &classic.Pose{Position: vector(v.Position), Orientation: quaternion(v.Rotation)}
		return &classic.Any{Type: classic.Any_POSE3D.Enum(), Pose3DValue: pose}
	case spatial.Quat:
		return &classic.Any{Type: classic.Any_QUATERNIOND.Enum(), QuaternionValue: quaternion(v)}
	case time.Duration:
		sec, nsec := int64(v/time.Second), int32(v%time.Second)
		return &classic.Any{Type: classic.Any_TIME.Enum(), TimeValue: &classic.Time{Sec: &sec, Nsec: &nsec}}
	}
	panic("unreachable: every Value has a case")
}

func vector(v spatial.Vec3) *classic.Vector3D { return &classic.Vector3D{X: &v.X, Y: &v.Y, Z: &v.Z} }

func quaternion(q spatial.Quat) *classic.Quaternion {
	return &classic.Quaternion{X: &q.X, Y: &q.Y, Z: &q.Z, W: &q.W}
}
