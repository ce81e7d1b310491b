package msgs

import (
	"os"
	"path/filepath"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

func TestMessagesMatchGazebos(t *testing.T) {
	gazebo := gazeboDescriptors(t)
	if protoregistry.GlobalFiles.NumFilesByPackage("gz.msgs") == 0 {
		t.Fatal("no messages of our own to compare")
	}
	protoregistry.GlobalFiles.RangeFilesByPackage("gz.msgs", func(file protoreflect.FileDescriptor) bool {
		compareScope(t, gazebo, file)
		return true
	})
}

func gazeboDescriptors(t *testing.T) *protoregistry.Files {
	t.Helper()
	prefix := os.Getenv("GAZEBO_PREFIX")
	if prefix == "" {
		t.Skip("GAZEBO_PREFIX is not set")
	}
	data, err := os.ReadFile(filepath.Join(prefix, "share", "gz", "protos", "gz-msgs11.gz_desc"))
	if err != nil {
		t.Fatal(err)
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil {
		t.Fatal(err)
	}
	files, err := protodesc.FileOptions{AllowUnresolvable: true}.NewFiles(&set)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// scope is a file or a message.
type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
}

func compareScope(t *testing.T, gazebo *protoregistry.Files, ours scope) {
	t.Helper()
	for i := range ours.Messages().Len() {
		message := ours.Messages().Get(i)
		compareFields(t, message, counterpart(t, gazebo, message))
		compareScope(t, gazebo, message)
	}
	for i := range ours.Enums().Len() {
		enum := ours.Enums().Get(i)
		got, want := protodesc.ToEnumDescriptorProto(enum), protodesc.ToEnumDescriptorProto(counterpart(t, gazebo, enum))
		if !proto.Equal(got, want) {
			t.Errorf("%s is %v, Gazebo's is %v", enum.FullName(), got, want)
		}
	}
}

func counterpart[D protoreflect.Descriptor](t *testing.T, gazebo *protoregistry.Files, ours D) D {
	t.Helper()
	found, err := gazebo.FindDescriptorByName(ours.FullName())
	theirs, ok := found.(D)
	if !ok {
		t.Fatalf("Gazebo has no %s: %v", ours.FullName(), err)
	}
	return theirs
}

func compareFields(t *testing.T, ours, theirs protoreflect.MessageDescriptor) {
	t.Helper()
	matched := 0
	for i := range theirs.Fields().Len() {
		want := theirs.Fields().Get(i)
		got := ours.Fields().ByNumber(want.Number())
		if got == nil {
			if !ours.ReservedRanges().Has(want.Number()) || !ours.ReservedNames().Has(want.Name()) {
				t.Errorf("%s is neither declared nor reserved", want.FullName())
			}
			continue
		}
		matched++
		if !proto.Equal(wireForm(got), wireForm(want)) {
			t.Errorf("%s is %v, Gazebo's is %v", got.FullName(), wireForm(got), wireForm(want))
		}
	}
	if matched != ours.Fields().Len() {
		t.Errorf("%s has fields that Gazebo lacks", ours.FullName())
	}
}

func wireForm(field protoreflect.FieldDescriptor) *descriptorpb.FieldDescriptorProto {
	form := protodesc.ToFieldDescriptorProto(field)
	form.JsonName = nil
	form.Options = &descriptorpb.FieldOptions{Packed: proto.Bool(field.IsPacked())}
	return form
}
