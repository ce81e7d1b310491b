package triggeredpublisher

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// matcher is one <match>: a whole message, or one field of it, that the input must equal or differ from.
type matcher struct {
	// path leads to the field. It is empty for a whole message.
	path []protoreflect.FieldDescriptor
	// pattern is the whole message, or the one that directly holds the field.
	pattern  protoreflect.Message
	negative bool
	comparison
}

func readMatcher(element *xmlfile.Reader, kind protoreflect.MessageType) (m matcher, err error) {
	settings := struct {
		Field     string  `sdf:",attr"`
		LogicType string  `sdf:",attr"`
		Tol       float64 `sdf:",attr,nonnegative"`
	}{LogicType: "positive", Tol: 1e-8}
	_ = element.Decode(&settings) // its errors are among the reader's
	m = matcher{pattern: kind.New(), negative: settings.LogicType == "negative", comparison: comparison{tolerance: settings.Tol}}
	if !m.negative && settings.LogicType != "positive" {
		return m, fmt.Errorf("logic_type is %q; write positive or negative", settings.LogicType)
	}
	text := element.String("", "")
	if text == "" {
		return m, errors.New("<match> is empty; give it a value, or remove it to match every message")
	}
	if settings.Field != "" {
		if err := m.follow(settings.Field); err != nil {
			return m, err
		}
		text = m.path[len(m.path)-1].TextName() + ": " + text
	}
	return m, unmarshal(text, m.pattern.Interface())
}

// follow takes the pattern down a path such as "linear.x".
func (m *matcher) follow(path string) error {
	for i, name := range strings.Split(path, ".") {
		if i > 0 {
			holder := m.path[i-1]
			if holder.Message() == nil || holder.Cardinality() == protoreflect.Repeated {
				return fmt.Errorf("the field %q leads through %s, which is not a single message", path, holder.Name())
			}
			m.pattern = m.pattern.NewField(holder).Message()
		}
		field := m.pattern.Descriptor().Fields().ByName(protoreflect.Name(name))
		if field == nil {
			return fmt.Errorf("%s has no field %q", m.pattern.Descriptor().FullName(), name)
		}
		m.path, m.partial = append(m.path, field), field.IsList()
	}
	return nil
}

func (m *matcher) matches(input protoreflect.Message) bool {
	if len(m.path) == 0 {
		return m.messages(m.pattern, input) != m.negative
	}
	last := len(m.path) - 1
	for _, holder := range m.path[:last] {
		input = input.Get(holder).Message()
	}
	return m.fields(m.path[last], m.pattern, input) != m.negative
}

type comparison struct {
	// tolerance is the most by which two floating-point numbers that are equal may differ.
	tolerance float64
	// partial asks only that the input have what the pattern has, with lists in any order.
	partial bool
}

func (c comparison) messages(pattern, input protoreflect.Message) bool {
	fields := pattern.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if c.partial && !pattern.Has(field) {
			continue
		}
		if field.HasPresence() && pattern.Has(field) != input.Has(field) {
			return false
		}
		if (pattern.Has(field) || input.Has(field)) && !c.fields(field, pattern, input) {
			return false
		}
	}
	return true
}

func (c comparison) fields(field protoreflect.FieldDescriptor, pattern, input protoreflect.Message) bool {
	wanted, got := pattern.Get(field), input.Get(field)
	switch {
	case field.IsMap():
		return wanted.Equal(got)
	case field.IsList():
		return c.lists(field, wanted.List(), got.List())
	}
	return c.values(field, wanted, got)
}

func (c comparison) lists(field protoreflect.FieldDescriptor, wanted, got protoreflect.List) bool {
	if !c.partial && wanted.Len() != got.Len() {
		return false
	}
	for i := range wanted.Len() {
		found := !c.partial && c.values(field, wanted.Get(i), got.Get(i))
		for j := 0; c.partial && !found && j < got.Len(); j++ {
			found = c.values(field, wanted.Get(i), got.Get(j))
		}
		if !found {
			return false
		}
	}
	return true
}

func (c comparison) values(field protoreflect.FieldDescriptor, wanted, got protoreflect.Value) bool {
	switch field.Kind() {
	case protoreflect.MessageKind, protoreflect.GroupKind:
		return c.messages(wanted.Message(), got.Message())
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return wanted.Float() == got.Float() || math.Abs(wanted.Float()-got.Float()) <= c.tolerance
	}
	return wanted.Equal(got)
}
