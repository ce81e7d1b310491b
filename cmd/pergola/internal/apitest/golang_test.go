package apitest

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pergola-sim/pergola/cmd/pergola/internal/programtest"
)

const module = "github.com/pergola-sim/pergola/"

// goLines lists what the importable packages export. The examples are there to be copied, not imported.
func goLines(t *testing.T) (lines []string) {
	if err := programtest.LookAtSources(); err != nil {
		t.Fatal(err)
	}
	list := exec.Command("go", "list", "-trimpath", "-tags", "migrated_fynedo", "-export", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./...")
	list.Dir, list.Stderr = programtest.Root, os.Stderr
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		path, name, compiled := fields[0], fields[1], fields[2]
		if name == "main" || strings.Contains(path, "/internal/") || strings.Contains(path, "/examples/") {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(compiled) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, describe(pkg)...)
	}
	return lines
}

// describe gives a line to each thing that can be added without breaking a user. So a
// struct has one for each field, while an interface has one for all its methods.
func describe(pkg *types.Package) []string {
	d := describer{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			d.add("const %s %s = %s", name, d.spell(object.Type()), object.Val())
		case *types.Var:
			d.add("var %s %s", name, d.spell(object.Type()))
		case *types.Func:
			d.add("func %s%s", name, d.signature(object.Signature()))
		case *types.TypeName:
			d.namedType(name, object)
		}
	}
	slices.Sort(d.lines)
	return d.lines
}

type describer struct {
	pkg   *types.Package
	lines []string
}

func (d *describer) add(format string, args ...any) {
	d.lines = append(d.lines, strings.TrimPrefix(d.pkg.Path(), module)+": "+fmt.Sprintf(format, args...))
}

func (d *describer) namedType(name string, object *types.TypeName) {
	named, isNamed := types.Unalias(object.Type()).(*types.Named)
	if object.IsAlias() {
		d.add("type %s = %s", name, d.spell(types.Unalias(object.Type())))
		if !isNamed || !strings.Contains(named.String(), "/internal/") { // Otherwise nothing else would list its members.
			return
		}
	}
	declared := name + d.typeParameters(named.TypeParams())
	switch underlying := named.Underlying().(type) {
	case *types.Interface:
		d.add("type %s %s", declared, d.methodsOf(underlying))
		return
	case *types.Struct:
		d.add("type %s struct", declared)
		for field := range underlying.Fields() {
			if field.Exported() {
				d.add("field %s.%s %s", name, field.Name(), d.spell(field.Type()))
			}
		}
	default:
		d.add("type %s %s", declared, d.spell(underlying))
	}
	ofValue := types.NewMethodSet(named)
	for selection := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		method := selection.Obj().(*types.Func)
		if !method.Exported() || !strings.HasPrefix(method.Pkg().Path(), module) || isGenerated(named, method.Name()) {
			continue
		}
		receiver := name
		if ofValue.Lookup(method.Pkg(), method.Name()) == nil {
			receiver = "*" + name
		}
		d.add("method (%s) %s%s", receiver, method.Name(), d.signature(method.Signature()))
	}
}

// isGenerated tells the methods that follow from a message's fields, which would treble the listing.
func isGenerated(named *types.Named, method string) bool {
	has := func(name string) bool {
		found, _, _ := types.LookupFieldOrMethod(named, true, nil, name)
		return found != nil
	}
	field, gets := strings.CutPrefix(method, "Get")
	return has("ProtoReflect") && (gets && has(field) || slices.Contains([]string{"Descriptor", "ProtoMessage", "ProtoReflect", "Reset", "String"}, method)) ||
		has("EnumDescriptor")
}

func (d *describer) methodsOf(contract *types.Interface) string {
	if !contract.IsMethodSet() {
		return types.TypeString(contract, d.qualify)
	}
	var methods []string
	for method := range contract.Methods() {
		if method.Exported() {
			methods = append(methods, method.Name()+d.signature(method.Signature()))
		} else {
			methods = append(methods, "unexported")
		}
	}
	return "interface{" + strings.Join(slices.Compact(methods), "; ") + "}"
}

// signature leaves out the parameters' names, which may change.
func (d *describer) signature(s *types.Signature) string {
	spellAll := func(tuple *types.Tuple) (spelt []string) {
		for variable := range tuple.Variables() {
			spelt = append(spelt, d.spell(variable.Type()))
		}
		return spelt
	}
	parameters, results := spellAll(s.Params()), strings.Join(spellAll(s.Results()), ", ")
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	if s.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace(d.typeParameters(s.TypeParams()) + "(" + strings.Join(parameters, ", ") + ") " + results)
}

func (d *describer) typeParameters(list *types.TypeParamList) string {
	var spelt []string
	for parameter := range list.TypeParams() {
		spelt = append(spelt, parameter.String()+" "+d.spell(parameter.Constraint()))
	}
	if len(spelt) == 0 {
		return ""
	}
	return "[" + strings.Join(spelt, ", ") + "]"
}

func (d *describer) spell(t types.Type) string {
	if function, is := t.(*types.Signature); is {
		return "func" + d.signature(function)
	}
	return types.TypeString(t, d.qualify)
}

func (d *describer) qualify(other *types.Package) string {
	if other == d.pkg {
		return ""
	}
	return other.Name()
}

func TestTheListingHoldsWhatWouldBreakAUserAndNothingElse(t *testing.T) {
	const source = `package p
		const Limit = 3
		type base struct{}
		func (base) Promoted() {}
		type Box[T any] struct { base; Size T; hidden int }
		func (*Box[T]) Grow(by ...int) (grown bool, err error) { return }
		type Stepper interface { Step(seconds float64); Close() }
		func New(then func(name string)) Stepper { return nil }
		func hidden() {}`
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check(module+"p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"p: const Limit untyped int = 3",
		"p: field Box.Size T",
		"p: func New(func(string)) Stepper",
		"p: method (*Box) Grow(...int) (bool, error)",
		"p: method (Box) Promoted()",
		"p: type Box[T any] struct",
		"p: type Stepper interface{Close(); Step(float64)}",
	}
	if difference := cmp.Diff(want, describe(pkg)); difference != "" {
		t.Error(difference)
	}
}
