package introspect

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/msgs/classic"
)

// Text returns values in protobuf's text form, one item to a line. Unlike
// package prototext, it gives the same spacing in every build.
func Text(values *classic.Param_V) string {
	var text strings.Builder
	for _, param := range values.GetParam() {
		text.WriteString("param ")
		writeMessage(&text, param.ProtoReflect())
		text.WriteString("\n")
	}
	return text.String()
}

func writeMessage(text *strings.Builder, message protoreflect.Message) {
	text.WriteString("{ ")
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if !message.Has(field) {
			continue
		}
		switch value := message.Get(field); field.Kind() {
		case protoreflect.MessageKind:
			fmt.Fprintf(text, "%s ", field.Name())
			writeMessage(text, value.Message())
		case protoreflect.StringKind:
			fmt.Fprintf(text, "%s: %q", field.Name(), value.String())
		case protoreflect.EnumKind:
			fmt.Fprintf(text, "%s: %s", field.Name(), classic.Any_ValueType(value.Enum()))
		default:
			// Protobuf writes inf and nan where Go writes +Inf and NaN.
			fmt.Fprintf(text, "%s: %s", field.Name(), strings.TrimPrefix(strings.ToLower(value.String()), "+"))
		}
		text.WriteString(" ")
	}
	text.WriteString("}")
}
