package triggeredpublisher

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/pergola-sim/pergola/server/msgs/msgtext"
	"github.com/pergola-sim/pergola/server/problem"
)

// fullName turns "Twist", "gz_msgs.Twist" and Ignition's spellings into "gz.msgs.Twist".
func fullName(name string) protoreflect.FullName {
	name = strings.TrimPrefix(name, ".")
	for _, alias := range []string{"gz_msgs.", "ign_msgs.", "ignition.msgs."} {
		name = strings.TrimPrefix(name, alias)
	}
	if !strings.Contains(name, ".") {
		name = "gz.msgs." + name
	}
	return protoreflect.FullName(name)
}

func findType(name string) (protoreflect.MessageType, error) {
	kind, err := protoregistry.GlobalTypes.FindMessageByName(fullName(name))
	if err != nil {
		return nil, problem.Place{}.Warningf("message type %q not loaded: Pergola has none of that name", name).
			Advise("check its spelling, or load a plugin that defines it")
	}
	return kind, nil
}

// parse reads a message in protobuf's text form.
func parse(typeName, text string) (proto.Message, error) {
	kind, err := findType(typeName)
	if err != nil {
		return nil, err
	}
	message := kind.New().Interface()
	return message, unmarshal(text, message)
}

func unmarshal(text string, message proto.Message) error {
	if err := msgtext.Unmarshal(text, message); err != nil {
		return fmt.Errorf("%q is not a %s: %w", text, message.ProtoReflect().Descriptor().FullName(), err)
	}
	return nil
}
