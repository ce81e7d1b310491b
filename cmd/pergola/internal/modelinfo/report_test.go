package modelinfo

import (
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func TestASensorThatTheServersSDFLacksIsAWarning(t *testing.T) {
	const cart = `<model name="cart"><link name="body"><sensor name="eye" type="camera"><camera/></sensor></link></model>`
	document, problems := sdf.Loader{}.Parse([]byte(`<sdf version="1.11"><world name="w">`+cart+`</world></sdf>`), "w.sdf")
	if document == nil {
		t.Fatal(problems)
	}
	for written, isWhole := range map[string]bool{
		cart: true,
		`<model name="cart"><include merge="true"><uri>model://body</uri></include></model>`: false,
	} {
		description, err := xmlfile.Parse([]byte("<world>"+written+"</world>"), "w.sdf")
		if err != nil {
			t.Fatal(err)
		}
		w := &World{description: description.Roots()[0]}
		component.CreateWorld(&w.entities, document.World)
		var warnings problem.List
		text, err := w.Describe(t.Context(), Query{Model: "cart"}, func(p problem.Problem) { warnings.Add(p) })
		isTold := len(warnings) == 1 && strings.Contains(warnings.Error(), "cart::body::eye")
		if err != nil || strings.Contains(text, "Image width") != isWhole || isTold == isWhole {
			t.Errorf("%s gives %v, the warnings %v and\n%s", written, err, warnings, text)
		}
	}
}
