package sdf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// readMaterial returns nil if there is no <material>, or only a script that is not found.
func (l *loading) readMaterial(r *xmlfile.Reader) *Material {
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
	colored := slices.ContainsFunc([]string{"ambient", "diffuse", "emissive", "pbr"}, r.Has)
	if !l.applyScript(r.Child("script"), material) && !colored {
		return nil
	}
	l.readPBR(r, material)
	return material
}

func (l *loading) readPBR(r *xmlfile.Reader, material *Material) {
	// cutOut is the alpha below which Gazebo cuts an albedo map away.
	const cutOut = 0.5
	workflow := r.Child("pbr").Child("metal")
	if workflow.Element() != nil {
		material.Metalness, material.MetalnessMap = readClamped(workflow, "metalness", 0.5, 1), l.readTexture(workflow, "metalness_map")
		material.Roughness, material.RoughnessMap = readClamped(workflow, "roughness", 0.5, 1), l.readTexture(workflow, "roughness_map")
	} else if workflow = r.Child("pbr").Child("specular"); workflow.Element() != nil {
		material.Roughness = 1 - readClamped(workflow, "glossiness", 0, 1)
	} else {
		return
	}
	material.PBR = true
	material.NormalMap, material.LightMap = l.readTexture(workflow, "normal_map"), l.readTexture(workflow, "light_map")
	// A map multiplies its colour, so the default of black would hide it.
	if albedo := l.readTexture(workflow, "albedo_map"); albedo != nil {
		material.AlbedoMap, material.AlphaCutoff = albedo, cutOut
		material.Ambient, material.Diffuse = ReadColor(r, "ambient", grey(1)), ReadColor(r, "diffuse", grey(1))
	}
	if material.EmissiveMap = l.readTexture(workflow, "emissive_map"); material.EmissiveMap != nil {
		material.Emissive = ReadColor(r, "emissive", grey(1))
	}
	for _, name := range []string{"environment_map", "ambient_occlusion_map", "specular_map", "glossiness_map"} {
		if workflow.String(name, "") != "" {
			r.Report(workflow.Place(name).Warningf("<%s> is not loaded: Pergola does not have it", name))
		}
	}
}

// scriptUse is a material's name, and the URIs and the folder from which it is sought.
type scriptUse struct{ name, uris, folder string }

type foundScript struct {
	material *Material
	problems problem.List
}

// applyScript gives a material the look of a Gazebo Classic script, which replaces its
// own. It returns false if it has reported that there is no such script.
func (l *loading) applyScript(script *xmlfile.Reader, material *Material) bool {
	name := script.String("name", unsetName)
	if name == unsetName {
		return true
	}
	if colors, ok := classicScript(name); ok {
		material.Ambient, material.Diffuse, material.Specular = colors.ambient, colors.diffuse, colors.specular
		if colors.emissive != (Color{}) {
			material.Emissive = colors.emissive
		}
		return true
	}
	place, uris := script.Place("name"), script.Strings("uri")
	use := scriptUse{name, strings.Join(uris, "\n"), filepath.Dir(place.File)}
	found, known := l.assets.scripts[use]
	if !known {
		found.material, found.problems = l.meshes.Script(name, l.scriptPaths(uris, place.File))
		l.assets.scripts[use] = found
		relay(script, place, found.problems)
	}
	if found.material == nil {
		script.Report(place.Warningf("the material script %q is not loaded: no .material file of its <uri> has it", name).
			Advise("give the <material> an <ambient> and a <diffuse> colour"))
		return false
	}
	own := *material
	*material = *found.material
	material.Lighting, material.DoubleSided = own.Lighting && material.Lighting, own.DoubleSided || material.DoubleSided
	return true
}

// scriptPaths returns the files and folders that a script's URIs lead to, and last
// the folder in which a model usually keeps its scripts.
func (l *loading) scriptPaths(uris []string, from string) []string {
	var paths []string
	for _, uri := range uris {
		places := l.finder.FilePlaces(strings.ReplaceAll(uri, `\`, "/"), from)
		if len(places) == 0 { // It is on Fuel.
			if path, err := l.finder.File(uri, from); err == nil {
				paths = append(paths, path)
			}
		}
		for _, place := range places {
			if _, err := os.Stat(place.Path); err == nil {
				paths = append(paths, place.Path)
				break
			}
		}
	}
	return append(paths, filepath.Join(filepath.Dir(from), "materials", "scripts"))
}
