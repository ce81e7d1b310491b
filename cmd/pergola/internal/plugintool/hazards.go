package plugintool

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pergola-sim/pergola/server/problem"
)

// exits are the calls that no recover can stop.
var exits = []string{"os.Exit", "syscall.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln", "runtime.Goexit"}

func (t *Tool) warnOfHazards(folder string) {
	for _, hazard := range findHazards(folder) {
		fmt.Fprintln(t.Log, hazard)
	}
}

// findHazards lists the lines of a package that could end the whole simulator, as Go cannot contain them once they run.
// What does not parse is left to the compiler.
func findHazards(folder string) (hazards problem.List) {
	found, _ := build.ImportDir(folder, 0)
	positions := token.NewFileSet()
	var files []*ast.File
	for _, name := range slices.Concat(found.GoFiles, found.CgoFiles) {
		if file, err := parser.ParseFile(positions, filepath.Join(folder, name), nil, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	place := func(node ast.Node) problem.Place {
		at := positions.Position(node.Pos())
		return problem.Place{File: at.Filename, Line: at.Line}
	}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if start, ok := node.(*ast.GoStmt); ok && !recovers(start.Call.Fun, files) {
				hazards.Add(place(start).Warningf("a panic on this goroutine would end the whole simulator").
					Advise("start it with setup.Go, or host.Go in a panel, or recover in it"))
			}
			if call, ok := node.(*ast.CallExpr); ok && slices.Contains(exits, importedName(call.Fun, file)) {
				hazards.Add(place(call).Warningf("%s ends the whole simulator", importedName(call.Fun, file)).
					Advise("return an error or panic, which switches off only the plugin; to end the run, emit system.Stop"))
			}
		}
	}
	return hazards
}

// importedName returns a name such as "os.Exit", whatever the file calls the package, or nothing.
func importedName(function ast.Expr, file *ast.File) string {
	selector, ok := function.(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	for _, imported := range file.Imports {
		whole, _ := strconv.Unquote(imported.Path.Value)
		local := path.Base(whole)
		if imported.Name != nil {
			local = imported.Name.Name
		}
		if name, ok := selector.X.(*ast.Ident); ok && name.Name == local {
			return whole + "." + selector.Sel.Name
		}
	}
	return ""
}

// recovers reports whether a function defers a call of recover. It goes by names, and knows no types.
func recovers(function ast.Expr, files []*ast.File) bool {
	for _, statement := range bodyOf(function, files).List {
		deferred, ok := statement.(*ast.DeferStmt)
		if !ok {
			continue
		}
		for node := range ast.Preorder(bodyOf(deferred.Call.Fun, files)) {
			if name, ok := node.(*ast.Ident); ok && name.Name == "recover" {
				return true
			}
		}
	}
	return false
}

// bodyOf is empty for a function that is not written in the files.
func bodyOf(function ast.Expr, files []*ast.File) *ast.BlockStmt {
	var name string
	switch f := function.(type) {
	case *ast.FuncLit:
		return f.Body
	case *ast.Ident:
		name = f.Name
	case *ast.SelectorExpr:
		name = f.Sel.Name
	}
	for _, file := range files {
		for _, declaration := range file.Decls {
			if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.Name == name && f.Body != nil {
				return f.Body
			}
		}
	}
	return &ast.BlockStmt{}
}
