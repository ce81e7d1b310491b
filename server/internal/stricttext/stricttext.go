// Package stricttext reads protobuf's text form without losing a field.
//
// Pergola's copies of Gazebo's messages reserve the names of the fields that they lack,
// and the library skips a reserved name in silence.
package stricttext

import (
	"slices"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

// Unmarshal is [prototext.Unmarshal], but a reserved name is an error like any unknown one.
func Unmarshal(text string, message proto.Message) error {
	if strict := strictType(message.ProtoReflect().Descriptor()); strict != nil {
		if err := prototext.Unmarshal([]byte(text), dynamicpb.NewMessage(strict)); err != nil {
			return err
		}
	}
	return prototext.Unmarshal([]byte(text), message)
}

// Describe returns a file with no reserved names.
func Describe(file protoreflect.FileDescriptor) *descriptorpb.FileDescriptorProto {
	described := protodesc.ToFileDescriptorProto(file)
	for messages := slices.Clone(described.GetMessageType()); len(messages) > 0; messages = messages[1:] {
		messages[0].ReservedName = nil
		messages = append(messages, messages[0].GetNestedType()...)
	}
	return described
}

// strictType returns nil for a type that cannot be described anew, such as one with a missing import.
func strictType(message protoreflect.MessageDescriptor) protoreflect.MessageDescriptor {
	var files protoregistry.Files
	register(&files, message.ParentFile())
	found, _ := files.FindDescriptorByName(message.FullName())
	strict, _ := found.(protoreflect.MessageDescriptor)
	return strict
}

func register(files *protoregistry.Files, file protoreflect.FileDescriptor) {
	if _, err := files.FindFileByPath(file.Path()); err == nil {
		return
	}
	for i := range file.Imports().Len() {
		register(files, file.Imports().Get(i))
	}
	if strict, err := protodesc.NewFile(Describe(file), files); err == nil {
		_ = files.RegisterFile(strict) // If this fails, strictType finds nothing.
	}
}
