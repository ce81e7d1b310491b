package sdf

import (
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

func readMaterial(r *xmlfile.Reader) *Material {
	if r.Element() == nil {
		return nil
	}
	black := Color{A: 1}
	material := &Material{
		Ambient:     ReadColor(r, "ambient", black),
		Diffuse:     ReadColor(r, "diffuse", black),
		Specular:    ReadColor(r, "specular", black),
		Emissive:    ReadColor(r, "emissive", black),
		Shininess:   readNonNegative(r, "shininess", 0),
		Lighting:    r.Bool("lighting", true),
		DoubleSided: r.Bool("double_sided", false),
	}
	if metal := r.Child("pbr").Child("metal"); metal.Element() != nil {
		material.PBR = true
		material.Metalness = readClamped(metal, "metalness", 0.5, 1)
		material.Roughness = readClamped(metal, "roughness", 0.5, 1)
	}
	skipTextures(r.Child("pbr"))
	applyScript(r.Child("script"), material)
	return material
}

// skipTextures gives one warning for all the pictures of a material.
func skipTextures(pbr *xmlfile.Reader) {
	var maps []string
	for _, workflow := range pbr.Element().Children("") {
		for _, setting := range workflow.Children("") {
			if strings.HasSuffix(setting.Name(), "_map") && setting.Text() != "" {
				maps = append(maps, "<"+setting.Name()+">")
			}
		}
	}
	if len(maps) > 0 {
		pbr.Report(pbr.Element().Place().Warningf("the textures of <pbr> are not loaded: %s", strings.Join(maps, ", ")))
	}
}

// applyScript gives a material the colours of a Gazebo Classic script. As in Gazebo,
// they replace the material's own.
func applyScript(script *xmlfile.Reader, material *Material) {
	name := script.String("name", "")
	if name == "" || name == "__default__" {
		return
	}
	colors, ok := classicScript(name)
	if !ok {
		script.Report(script.Place("name").Warningf("the material script %q is not loaded", name).
			Advise("give the <material> an <ambient> and a <diffuse> colour"))
		return
	}
	material.Ambient, material.Diffuse, material.Specular = colors.ambient, colors.diffuse, colors.specular
	if colors.emissive != (Color{}) {
		material.Emissive = colors.emissive
	}
}
