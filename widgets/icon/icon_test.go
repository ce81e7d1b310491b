package icon

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"testing"
)

// all reads every icon from the source, so that a new one is tested too.
func all(t *testing.T) (icons []Icon) {
	paths, _ := filepath.Glob("*.go")
	positions := token.NewFileSet()
	var files []*ast.File
	for _, path := range paths {
		if file, err := parser.ParseFile(positions, path, nil, 0); err == nil && len(file.Imports) == 0 {
			files = append(files, file)
		}
	}
	checked, err := new(types.Config).Check("icon", positions, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range checked.Scope().Names() {
		if icon, isConstant := checked.Scope().Lookup(name).(*types.Const); isConstant && icon.Exported() && name != "Blank" {
			icons = append(icons, Icon(constant.StringVal(icon.Val())))
		}
	}
	if !slices.Contains(icons, Play) {
		t.Fatal("the icons were not found")
	}
	return icons
}

// coverage returns the share of an icon's square that is inked.
func coverage(icon Icon, size int) float64 {
	picture, ink := icon.Draw(size, color.Black), 0.0
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		ink += float64(picture.Pix[alpha]) / 255
	}
	return ink / float64(size*size)
}

func TestIconsKeepTheirWeightAtAnyScale(t *testing.T) {
	for _, icon := range all(t) {
		small, large := coverage(icon, 24), coverage(icon, 72)
		if small < 0.03 || math.Abs(large/small-1) > 0.1 {
			t.Errorf("%s covers %.3f of 24 pixels and %.3f of 72", icon, small, large)
		}
	}
}

func TestABrokenIconIsBlank(t *testing.T) {
	if ink := coverage(`<path d="M1 1L20 20`, 24); ink != 0 {
		t.Errorf("it covers %v", ink)
	}
}
