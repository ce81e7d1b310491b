package mesh

import (
	"path/filepath"
	"testing"
)

const crateScript = `// A comment with a { in it
material Crate/Plain
{
  technique { pass {
      ambient 0.5 0.25 0
      diffuse 1 0.5 0 0.5 /* the alpha counts only with scene_blend */
      specular 0.1 0.1 0.1 1 12
  } }
}
material "Crate/Print" : Crate/Plain {
  technique
  {
    pass first
    {
      alpha_rejection greater 51
      cull_hardware none
      texture_unit
      {
        texture Picture.png
        scale 0.5 0.25
      }
    }
  }
}
`

func TestScriptGivesColoursAndTexture(t *testing.T) {
	for _, content := range savedForms(t, crateScript) {
		scripts := filepath.Dir(write(t, "scripts/crate.material", content, "pictures/picture.png", asPNG(t, swatch())))
		got, problems := new(Manager).Script("Crate/Print", []string{scripts, filepath.Join(scripts, "..", "pictures")})
		if got == nil || problems != nil {
			t.Fatalf("got %v and %v", got, problems)
		}
		expectSwatch(t, got.AlbedoMap)
		expectEqual(t, "material", *got, Material{
			Ambient: Color{0.5, 0.25, 0, 1}, Diffuse: Color{1, 0.5, 0, 1}, Specular: grey(0.1), Emissive: grey(0), Shininess: 12,
			Lighting: true, DoubleSided: true, AlbedoMap: got.AlbedoMap, Repeat: [2]float64{2, 4}, AlphaCutoff: 0.2,
		})
	}
}

func TestScriptFaultsAreToldWithTheirLines(t *testing.T) {
	path := write(t, "a.material", edit(t, crateScript, "0.5 0.25 0", "0,5 0 0", "material Crate/Plain", "material Crate/Plain : Crate/Print")+"}")
	material, problems := new(Manager).Script("Crate/Print", []string{path})
	expectEqual(t, "what could be read", material.Diffuse, Color{1, 0.5, 0, 1})
	expectError(t, problems, "a.material:5: warning: ambient is ignored", `a.material:19: warning: the texture "Picture.png"`,
		`a.material:25: warning: found a stray "}"`, "inherits from")
	if material, _ := new(Manager).Script("Crate/Other", []string{path}); material != nil {
		t.Errorf("an unknown name gave %v", material)
	}
}
