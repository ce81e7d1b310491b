package mesh

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Random bytes seldom get past the syntax of XML or JSON, so this spoils each number
// and each name of a sound file in turn.
func TestNoSingleWrongWordBreaksAReader(t *testing.T) {
	word := regexp.MustCompile(`-?\b\d+(\.\d+)?\b|\b[A-Za-z_][\w-]+\b`)
	leg := load(t, "leg.dae", sample(t, "leg.dae"))
	folder := filepath.Join(t.TempDir(), "model", "meshes")
	for _, file := range [][2]string{
		{"a.dae", edit(t, sample(t, "panels.dae"), "picture.png", "")}, {"a.dae", sample(t, "leg.dae")},
		{"a.dae", inCOLLADA(`<polygons><in/><ph><p>0 1 2 3</p><h>4 5 6 7</h></ph></polygons>`)},
		{"a.gltf", embeddedLeg(t)}, {"a.bvh", sample(t, "kick.bvh")}, {"a.stl", textTriangle},
		{"a.obj", edit(t, groupsOBJ, "mtllib", "#")},
	} {
		name, text := file[0], file[1]
		for _, at := range word.FindAllStringIndex(text, -1) {
			before, old, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
			spoilt := []string{before + "other" + after}
			switch {
			case strings.ContainsAny(old[:1], "-0123456789"):
				for _, value := range []string{"", "-1", "0", "2000000000", "1e308"} {
					spoilt = append(spoilt, before+value+after)
				}
			case strings.HasSuffix(before, "<"):
				spoilt[0] = before + "other" + strings.Replace(after, "</"+old+">", "</other>", 1)
			}
			for _, content := range spoilt {
				m, err := (&reading{path: filepath.Join(folder, name), manager: &Manager{}}).readMesh([]byte(content))
				if err != nil {
					continue
				}
				checkPromises(t, m)
				if clip, err := NewClip(leg, m, "", 1); err == nil {
					skinned(leg, clip, clip.TimeAt(1))
				}
			}
		}
	}
}
