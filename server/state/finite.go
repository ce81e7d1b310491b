package state

import (
	"errors"
	"math"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/msgs"
)

var errNotFinite = errors.New("a value is not a finite number")

// isFinite checks every number in a message. It lets infinity stand for a joint's
// limit, and for what was too large for single precision, such as a light's range.
func isFinite(m protoreflect.Message) bool {
	_, hasLimits := m.Interface().(*msgs.Axis)
	check := func(value protoreflect.Value) bool {
		switch held := value.Interface().(type) {
		case protoreflect.Message:
			return isFinite(held)
		case float32:
			return !math.IsNaN(float64(held))
		case float64:
			return !math.IsNaN(held) && (hasLimits || !math.IsInf(held, 0))
		}
		return true
	}
	finite := true
	m.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		if !field.IsList() {
			finite = check(value)
			return finite
		}
		for i := 0; finite && i < value.List().Len(); i++ {
			finite = check(value.List().Get(i))
		}
		return finite
	})
	return finite
}
