package mesh

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/charset"
	"github.com/pergola-sim/pergola/server/mesh/internal/ogre"
	"github.com/pergola-sim/pergola/server/problem"
)

const maxScriptBytes = 4 << 20

// scriptFile holds the materials of a .material file by name.
type scriptFile struct {
	path      string
	materials map[string]*ogre.Statement
	// fault is what ended the parse early, if anything did.
	fault problem.List
}

func readScript(path string, data []byte) (*scriptFile, error) {
	if len(data) > maxScriptBytes {
		return nil, fmt.Errorf("the script is larger than the limit of %d MiB", maxScriptBytes>>20)
	}
	text, _ := charset.Decode(data)
	script, line, err := ogre.Parse(text)
	file := &scriptFile{path: path, materials: map[string]*ogre.Statement{}}
	if err != nil {
		file.fault.Add(problem.Place{File: path, Line: line}.Warningf("%v", err))
	}
	for _, statement := range script.Block {
		if name, _ := statement.Names(); statement.Keyword == "material" && file.materials[name] == nil {
			file.materials[name] = statement
		}
	}
	return file, nil
}

// Script returns the colours and the texture of a material of Gazebo Classic's kind,
// or nil if there is none of that name. The paths are its .material files, and the
// folders that hold those and their pictures.
func (m *Manager) Script(name string, paths []string) (*Material, problem.List) {
	r := &scriptReading{reading: reading{manager: m}}
	for _, path := range paths {
		r.open(path)
	}
	material := &Material{Ambient: grey(1), Diffuse: grey(1), Specular: grey(0), Emissive: grey(0), Lighting: true}
	if !r.apply(name, material, nil) {
		return nil, r.problems
	}
	material.tintGlow()
	if !r.blends {
		material.Diffuse.A = 1
	}
	return material, r.problems
}

// scriptReading is the state of looking up one material.
type scriptReading struct {
	reading
	files   []*scriptFile
	folders []string
	blends  bool
}

func (r *scriptReading) open(path string) {
	folder, paths := filepath.Dir(path), []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		folder, paths = path, nil
		for _, entry := range entries {
			paths = append(paths, filepath.Join(path, entry.Name()))
		}
	}
	r.folders = append(r.folders, folder)
	for _, path := range paths {
		if !strings.EqualFold(filepath.Ext(path), ".material") {
			continue
		}
		file, err := r.manager.scripts.get(path, readScript)
		if err != nil {
			r.report(problem.Place{}.Warningf("a material script is not loaded: %v", err))
			continue
		}
		r.files = append(r.files, file)
		r.problems.Add(file.fault...)
	}
}

// apply sets what a material inherits and then what it says itself, in its first pass.
func (r *scriptReading) apply(name string, material *Material, heirs []string) (found bool) {
	const longestDescent = 16
	i := slices.IndexFunc(r.files, func(file *scriptFile) bool { return file.materials[name] != nil })
	if i < 0 || len(heirs) > longestDescent {
		return false
	}
	r.path = r.files[i].path
	definition, path := r.files[i].materials[name], r.path
	if _, parent := definition.Names(); parent != "" && !r.apply(parent, material, append(heirs, name)) {
		r.report(r.line(definition.Line).Warningf("what %q inherits from %q is not loaded", name, parent))
	}
	r.path = path
	if pass := definition.First("technique").First("pass"); pass != nil {
		for _, setting := range pass.Block {
			r.applySetting(setting, material)
		}
		r.applyTexture(pass.First("texture_unit"), material)
	}
	return true
}

func (r *scriptReading) applySetting(setting *ogre.Statement, material *Material) {
	first := strings.ToLower(strings.Join(setting.Values[:min(1, len(setting.Values))], ""))
	r.checkSpelling(r.line(setting.Line), setting.Keyword, passWords)
	switch setting.Keyword {
	case "ambient":
		r.readColor(setting, setting.Values, &material.Ambient)
	case "diffuse":
		r.readColor(setting, setting.Values, &material.Diffuse)
	case "emissive":
		r.readColor(setting, setting.Values, &material.Emissive)
	case "specular":
		color := setting.Values[:min(3, len(setting.Values))]
		r.readColor(setting, color, &material.Specular)
		if exponent := make([]float64, 1); len(setting.Values) > 3 && r.readNumbers(setting, exponent, setting.Values[len(setting.Values)-1:]) {
			material.Shininess = shininess(exponent[0])
		}
	case "lighting":
		material.Lighting = !slices.Contains([]string{"off", "false", "no"}, first)
	case "cull_hardware":
		material.DoubleSided = first == "none"
	case "scene_blend":
		r.blends, material.AlphaCutoff = true, halfAlpha
	case "alpha_rejection":
		if level := make([]float64, 1); strings.HasPrefix(first, "greater") && r.readNumbers(setting, level, setting.Values[1:]) {
			material.AlphaCutoff = unit(level[0] / 255)
		}
	}
}

func (r *scriptReading) applyTexture(textureUnit *ogre.Statement, material *Material) {
	if textureUnit == nil {
		return
	}
	for _, setting := range textureUnit.Block {
		r.checkSpelling(r.line(setting.Line), setting.Keyword, textureUnitWords)
	}
	if texture := textureUnit.First("texture"); texture != nil && len(texture.Values) > 0 {
		name := texture.Values[0] // Options may follow it, or the rest of a name that lacks its quotes.
		if whole := strings.Join(texture.Values, " "); whole != name && r.findAsset(whole, r.folders...) != "" {
			name = whole
		}
		material.AlbedoMap = r.texture(r.line(texture.Line), name, r.folders...)
	}
	size := make([]float64, 2)
	if scale := textureUnit.First("scale"); scale != nil && r.readNumbers(scale, size, scale.Values) && isFinite(1/size[0]+1/size[1]) {
		material.Repeat = [2]float64{1 / size[0], 1 / size[1]}
	}
}

func (r *scriptReading) readColor(setting *ogre.Statement, words []string, color *Color) {
	v := []float64{0, 0, 0, 1}
	if r.readNumbers(setting, v[:min(4, max(3, len(words)))], words) {
		*color = rgba(v[0], v[1], v[2], v[3])
	}
}

func (r *scriptReading) readNumbers(setting *ogre.Statement, values []float64, words []string) bool {
	err := parseNumbers(values, words)
	if err == nil && !allFinite(values) {
		err = fmt.Errorf("found %.40q, expected finite numbers", strings.Join(words, " "))
	}
	if err != nil {
		r.report(r.line(setting.Line).Warningf("%s is ignored: %v", setting.Keyword, err))
	}
	return err == nil
}
