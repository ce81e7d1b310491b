package msgtext

import (
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/pergola-sim/pergola/server/problem"
)

// linker resolves the imports of files. Each file sees only its own imports,
// so two files may define the same message, as Gazebo's and Pergola's do.
type linker struct {
	files map[string]*descriptorpb.FileDescriptorProto
	// linked holds nil for a file that has failed or is under way.
	linked map[string]protoreflect.FileDescriptor
	report problem.Reporter
}

// link returns nil for a file that is missing or faulty.
func (l linker) link(name string) protoreflect.FileDescriptor {
	if file, tried := l.linked[name]; tried || l.files[name] == nil {
		return file
	}
	l.linked[name] = nil
	imports := &protoregistry.Files{}
	for _, imported := range l.files[name].GetDependency() {
		addImport(imports, l.link(imported))
	}
	// A set need not hold its imports. Fields of a missing type are then shown by number.
	file, err := protodesc.FileOptions{AllowUnresolvable: true}.New(l.files[name], imports)
	if err != nil {
		l.report(problem.Place{}.Warningf("the message types of %s are not loaded: %v", name, err))
		return nil
	}
	l.linked[name] = file
	return file
}

func addImport(to *protoregistry.Files, file protoreflect.FileDescriptor) {
	if file == nil || to.RegisterFile(file) != nil {
		return
	}
	for i := range file.Imports().Len() {
		if passedOn := file.Imports().Get(i); passedOn.IsPublic {
			addImport(to, passedOn.FileDescriptor)
		}
	}
}
