package topics

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/spatial"
)

const (
	// maxElements and maxFields bound the fields of a scan or of a large world.
	maxElements, maxFields = 1000, 10000
	maxDepth               = 12
)

var angles = []string{"roll", "pitch", "yaw"}

// Numbers returns the paths of a message's numbers, such as "pose[ball].position.z". An element of a
// list goes by its name if it has one. A time is one number, and a quaternion also has roll, pitch and yaw.
// With unset, the parts that the message leaves out are listed too.
func Numbers(message protoreflect.Message, unset bool) []string {
	l := lister{unset: unset}
	l.message("", message, 0)
	return l.paths
}

type lister struct {
	unset bool
	paths []string
}

func (l *lister) message(path string, m protoreflect.Message, depth int) {
	if isTime(m) {
		l.paths = append(l.paths, path)
		return
	}
	if path != "" {
		path += "."
	}
	fields := m.Descriptor().Fields()
	for i := 0; i < fields.Len() && depth < maxDepth && len(l.paths) < maxFields; i++ {
		field := fields.Get(i)
		switch name := path + string(field.Name()); {
		case field.IsMap() || field.Name() == "header" || !l.unset && field.HasPresence() && !m.Has(field):
		case field.IsList():
			list, seen := m.Get(field).List(), map[string]bool{}
			for n := range min(list.Len(), maxElements) {
				key := nameOf(field, list.Get(n))
				if _, err := strconv.Atoi(key); key == "" || seen[key] || err == nil || strings.Contains(key, "]") {
					key = strconv.Itoa(n)
				}
				seen[key] = true
				l.value(name+"["+key+"]", field, list.Get(n), depth)
			}
		default:
			l.value(name, field, m.Get(field), depth)
		}
	}
	if isQuaternion(m) {
		for _, angle := range angles {
			l.paths = append(l.paths, path+angle)
		}
	}
}

func (l *lister) value(path string, field protoreflect.FieldDescriptor, value protoreflect.Value, depth int) {
	if field.Message() != nil {
		l.message(path, value.Message(), depth+1)
	} else if _, numeric := AsNumber(value); numeric {
		l.paths = append(l.paths, path)
	}
}

// Number returns the value at a path of [Numbers], and whether the message has it.
func Number(message protoreflect.Message, path string) (float64, bool) {
	return follow(message, path, element)
}

// MayHave reports whether any message of the same type, whatever its lists hold, has a number at a path.
func MayHave(message protoreflect.Message, path string) bool {
	_, found := follow(message, path, func(_ protoreflect.FieldDescriptor, list protoreflect.List, _ string) protoreflect.Value {
		return list.NewElement()
	})
	return found
}

// picker returns the element of a list that a key names, or an invalid value.
type picker func(field protoreflect.FieldDescriptor, list protoreflect.List, key string) protoreflect.Value

func follow(message protoreflect.Message, path string, pick picker) (float64, bool) {
	value := protoreflect.ValueOfMessage(message)
	for path != "" {
		m, isMessage := value.Interface().(protoreflect.Message)
		if !isMessage {
			return 0, false
		}
		end := strings.IndexAny(path, ".[")
		if end < 0 {
			end = len(path)
		}
		field := m.Descriptor().Fields().ByName(protoreflect.Name(path[:end]))
		if field == nil {
			return angle(m, path)
		}
		if value, path = m.Get(field), path[end:]; field.IsList() {
			key, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
			if value, path = pick(field, value.List(), key), rest; key == "" || !value.IsValid() {
				return 0, false
			}
		}
		path = strings.TrimPrefix(path, ".")
	}
	return AsNumber(value)
}

func element(field protoreflect.FieldDescriptor, list protoreflect.List, key string) protoreflect.Value {
	if n, err := strconv.Atoi(key); err == nil && n >= 0 && n < list.Len() {
		return list.Get(n)
	}
	for n := range list.Len() {
		if nameOf(field, list.Get(n)) == key {
			return list.Get(n)
		}
	}
	return protoreflect.Value{}
}

func nameOf(list protoreflect.FieldDescriptor, element protoreflect.Value) string {
	if list.Message() == nil {
		return ""
	}
	if name := list.Message().Fields().ByName("name"); name != nil && name.Kind() == protoreflect.StringKind && !name.IsList() {
		return element.Message().Get(name).String()
	}
	return ""
}

// AsNumber reads a number, a truth value as 0 or 1, or a time in seconds.
func AsNumber(value protoreflect.Value) (float64, bool) {
	switch held := value.Interface().(type) {
	case float32, float64:
		return value.Float(), true
	case int32, int64:
		return float64(value.Int()), true
	case uint32, uint64:
		return float64(value.Uint()), true
	case protoreflect.EnumNumber:
		return float64(held), true
	case bool:
		if held {
			return 1, true
		}
		return 0, true
	case protoreflect.Message:
		if isTime(held) {
			seconds, _ := Number(held, "sec")
			nanoseconds, _ := Number(held, "nsec")
			return (seconds*float64(time.Second) + nanoseconds) / float64(time.Second), true
		}
	}
	return 0, false
}

func angle(m protoreflect.Message, name string) (float64, bool) {
	which := slices.Index(angles, name)
	if which < 0 || !isQuaternion(m) {
		return 0, false
	}
	part := func(name string) float64 {
		value, _ := Number(m, name)
		return value
	}
	roll, pitch, yaw := spatial.Quat{W: part("w"), X: part("x"), Y: part("y"), Z: part("z")}.Normalized().RPY()
	return [...]float64{roll, pitch, yaw}[which], true
}

func isTime(m protoreflect.Message) bool {
	fields := m.Descriptor().Fields()
	return fields.ByName("nsec") != nil && fields.ByName("sec") != nil
}

func isQuaternion(m protoreflect.Message) bool { return m.Descriptor().Name() == "Quaternion" }
