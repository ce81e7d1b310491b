// Package msgtext reads and writes messages of any type as text, as Gazebo's tools do.
package msgtext

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/pergola-sim/pergola/server/internal/stricttext"
	_ "github.com/pergola-sim/pergola/server/msgs" // registers the built-in types
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const (
	pathVariable = "GZ_DESCRIPTOR_PATH"
	stockPackage = "gz.msgs."
)

// stockAliases are the other ways in which Gazebo's tools let its package be written.
var stockAliases = []string{"gz_msgs.", "ignition.msgs.", "ign_msgs."}

// Catalog knows message types by name.
type Catalog struct {
	types protoregistry.Types
}

// Load gathers the types of the descriptor sets in GZ_DESCRIPTOR_PATH, then those of an
// installed Gazebo, then the built-in ones. The first of a name wins.
func Load(getenv func(string) string, report problem.Reporter) *Catalog {
	files := map[string]*descriptorpb.FileDescriptorProto{}
	var order []string
	add := func(file *descriptorpb.FileDescriptorProto) {
		if files[file.GetName()] == nil {
			files[file.GetName()], order = file, append(order, file.GetName())
		}
	}
	for _, path := range descriptorSets(getenv, report) {
		set := &descriptorpb.FileDescriptorSet{}
		data, err := os.ReadFile(path)
		if err == nil {
			err = proto.Unmarshal(data, set)
		}
		if err != nil {
			report(problem.Place{File: path}.Warningf("its message types are not loaded: %v", err).
				Advise("make it with protoc --include_imports --descriptor_set_out"))
			continue
		}
		for _, file := range set.GetFile() {
			add(file)
		}
	}
	protoregistry.GlobalFiles.RangeFiles(func(builtIn protoreflect.FileDescriptor) bool {
		add(stricttext.Describe(builtIn))
		return true
	})
	l := linker{files: files, linked: map[string]protoreflect.FileDescriptor{}, report: report}
	c := &Catalog{}
	for _, name := range order {
		if file := l.link(name); file != nil {
			c.register(file.Messages())
		}
	}
	return c
}

func descriptorSets(getenv func(string) string, report problem.Reporter) (paths []string) {
	for _, entry := range filepath.SplitList(getenv(pathVariable)) {
		switch info, err := os.Stat(entry); {
		case entry == "":
		case err != nil:
			report(problem.Place{}.Warningf("%s: %v", pathVariable, err))
		case info.IsDir():
			paths = append(paths, descriptorSetsIn(entry)...)
		default:
			paths = append(paths, entry)
		}
	}
	if gz, err := exec.LookPath("gz"); err == nil {
		paths = append(paths, descriptorSetsIn(filepath.Join(filepath.Dir(gz), "..", "share", "gz", "protos"))...)
	}
	return paths
}

func descriptorSetsIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".desc") || strings.HasSuffix(name, ".gz_desc") || strings.HasSuffix(name, ".proto.bin") {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

func (c *Catalog) register(messages protoreflect.MessageDescriptors) {
	for i := range messages.Len() {
		_ = c.types.RegisterMessage(dynamicpb.NewMessageType(messages.Get(i))) // The only error is that the name is taken.
		c.register(messages.Get(i).Messages())
	}
}

// Names lists the types, sorted, without those of protobuf itself.
func (c *Catalog) Names() []string {
	names := map[string]bool{}
	c.types.RangeMessages(func(t protoreflect.MessageType) bool {
		if d := t.Descriptor(); !d.IsMapEntry() && !strings.HasPrefix(string(d.FullName()), "google.") {
			names[string(d.FullName())] = true
		}
		return true
	})
	return slices.Sorted(maps.Keys(names))
}

// FullName turns "Twist", "gz_msgs.Twist" and the like into "gz.msgs.Twist". It leaves "" alone.
func (c *Catalog) FullName(name string) string {
	name = strings.TrimPrefix(name, ".")
	if _, err := c.types.FindMessageByName(protoreflect.FullName(name)); err == nil || name == "" {
		return name
	}
	for _, alias := range stockAliases {
		if rest, ok := strings.CutPrefix(name, alias); ok {
			return stockPackage + rest
		}
	}
	if !strings.Contains(name, ".") {
		return stockPackage + name
	}
	return name
}

func (c *Catalog) find(name string) (protoreflect.MessageType, error) {
	name = c.FullName(name)
	found, err := c.types.FindMessageByName(protoreflect.FullName(name))
	if err == nil {
		return found, nil
	}
	advice := "put a descriptor set that holds it in " + pathVariable
	if nearest, ok := xmlfile.Nearest(name, c.Names()); ok {
		advice = fmt.Sprintf("did you mean %s? If not, %s", nearest, advice)
	}
	return nil, fmt.Errorf("the message type %s is unknown; %s", name, advice)
}

// Unmarshal reads protobuf's text form into a message of the program's own. Unlike package
// prototext it refuses a field that Pergola's copy of the type lacks, and does not skip it.
func Unmarshal(text string, message proto.Message) error { return stricttext.Unmarshal(text, message) }

// Parse reads a message in protobuf's text form.
func (c *Catalog) Parse(typeName, text string) (proto.Message, error) {
	messageType, err := c.find(typeName)
	if err != nil {
		return nil, err
	}
	message := messageType.New().Interface()
	if err := (prototext.UnmarshalOptions{Resolver: &c.types}).Unmarshal([]byte(text), message); err != nil {
		var fields []string
		for i := range messageType.Descriptor().Fields().Len() {
			fields = append(fields, messageType.Descriptor().Fields().Get(i).TextName())
		}
		return nil, fmt.Errorf("%.200q is not a %s, whose fields are %s: %w", text, c.FullName(typeName), strings.Join(fields, ", "), err)
	}
	return message, nil
}

// Complete reads a message again as the catalog's type of that name, which may have more
// fields than the program's. If that fails it returns the message as it was, and says why.
func (c *Catalog) Complete(message proto.Message) (proto.Message, error) {
	messageType, err := c.find(string(proto.MessageName(message)))
	if err != nil {
		return message, err
	}
	data, err := proto.Marshal(message)
	if err != nil {
		return message, err
	}
	complete := messageType.New().Interface()
	if err := proto.Unmarshal(data, complete); err != nil {
		return message, fmt.Errorf("the message is not the %s that is known here: %w", proto.MessageName(message), err)
	}
	return complete, nil
}
