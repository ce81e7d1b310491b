package filetest

import (
	"maps"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		text, _ = e.NewEncoder().String(text) // Each of them has the project's letters.
		return text
	}
}

func rewritten(pattern, replacement string) func(string) string {
	expression := regexp.MustCompile(pattern)
	return func(text string) string { return expression.ReplaceAllString(text, replacement) }
}

func inPicturePath(change func(string) string) func(string) string {
	expression := regexp.MustCompile(`[./a-z]*chêne clair\.png`)
	return func(text string) string { return expression.ReplaceAllStringFunc(text, change) }
}

// variants are ways to save a text that must not change its meaning.
var variants = map[string]func(string) string{
	"byte-order mark":      encoded(unicode.UTF8BOM),
	"UTF-16":               encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16 with no mark":  encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
	"UTF-32":               encoded(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
	"Latin-1":              encoded(charmap.ISO8859_1),
	"CRLF":                 rewritten("\n", "\r\n"),
	"CR":                   rewritten("\n", "\r"),
	"leading blank lines":  rewritten(`^`, "\n  \n\n"),
	"no last line end":     rewritten(`\n$`, ""),
	"Ctrl-Z":               rewritten(`$`, "\x1a"),
	"trailing spaces":      rewritten("\n", "  \n"),
	"spaces in elements":   rewritten(`>([^<>\n]+)</`, "> $1\n</"),
	"spaces in attributes": rewritten(`="([^"]*)"`, ` = " $1 "`),
	"True":                 strings.NewReplacer("true", "True", "false", "FALSE").Replace,
	"backslashes":          inPicturePath(strings.NewReplacer("/", `\`).Replace),
	"wrong letter case":    inPicturePath(strings.ToUpper),
	"separate accents":     inPicturePath(norm.NFD.String),
	"%20":                  inPicturePath(strings.NewReplacer(" ", "%20").Replace),
}

var spreadsheetVariants = map[string]func(string) string{
	"semicolons":   rewritten(",", ";"),
	"tabs":         rewritten(",", "\t"),
	"Excel's hint": func(text string) string { return "sep=;\n" + strings.ReplaceAll(text, ",", ";") },
	"quotes":       rewritten(`[^,\n]+`, ` "$0"`),
	"empty cells":  rewritten("\n", ",,\n,,,,,,\n"),
}

func TestEveryFormatReadsTheSameHoweverItIsSaved(t *testing.T) {
	original := newProject(t)
	want, problems := original.open(t, "plain")
	for _, part := range []string{"heat 21.5", "Entités", "models.example", "/srv/modèles", "côté [{0 0 0.5} {0.75 0 0.5}", "piéce", "planché", "arm::levé"} {
		if !strings.Contains(want, part) || strings.Count(want, "pixels [77 77 77 255]") != 4 || len(problems) > 0 {
			t.Fatalf("the project itself lacks %q or a texture:\n%s\n%v", part, want, problems)
		}
	}
	expectSame := func(name string, p project, folder string) {
		t.Run(name, func(t *testing.T) {
			if got, problems := p.open(t, folder); got != want || len(problems) > 0 {
				t.Errorf("%v\n(-want +got):\n%s", problems, cmp.Diff(want, got))
			}
		})
	}
	for _, format := range slices.Sorted(maps.Keys(formats)) {
		file, ways := formats[format], maps.Clone(variants)
		if format == "CSV" {
			maps.Copy(ways, spreadsheetVariants)
		}
		for _, variant := range slices.Sorted(maps.Keys(ways)) {
			p := maps.Clone(original)
			if p[file] = ways[variant](p[file]); p[file] != original[file] {
				expectSame(format+"/"+variant, p, "plain")
			}
		}
	}
	expectSame("spaces and accents in a folder", original, "Mes modèles (été) #1 100%")
	expectSame("upper-case extensions", withUpperCaseExtensions(original), "plain")
}

// withUpperCaseExtensions renames each file that another names, in both places.
func withUpperCaseExtensions(original project) project {
	extension := regexp.MustCompile(`\.(sdf|urdf|csv|dae|obj|mtl|stl|material|png)\b`)
	p := project{}
	for name, content := range original {
		if path.Base(name) == "model.config" {
			name = path.Dir(name) + "/model.CONFIG"
		}
		if name != picture {
			content = extension.ReplaceAllStringFunc(content, strings.ToUpper)
		}
		p[extension.ReplaceAllStringFunc(name, strings.ToUpper)] = content
	}
	return p
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	const comma = "with a point"
	for _, c := range []struct{ format, right, wrong, where, want string }{
		{"SDF world", "0.25 0 0", "0,25 0 0", "world.sdf:11: error", comma},
		{"URDF", `"1.5"`, `"1,5"`, "arm.urdf:5: error", comma},
		{"model.config", `"1.11"`, `"1,11"`, "model.config:5: error", comma},
		{"server.config", "-0.5", "-0,5", "server.config:5: error", comma},
		{"gui.config", "12.5", "12,5", "gui.config:7: error", comma},
		{"CSV", "20.5", "20,5", "heat.csv:2: error", comma},
		{"CSV", "20.5", `"20,5"`, "heat.csv:2: error", comma},
		{"COLLADA", "1.5", "1,5", "side.dae:11", "decimal point"},
		{"OBJ", "1.5", "1,5", "board.obj:4", "decimal point"},
		{"MTL", "0.5", "0,5", "board.mtl:2", "decimal point"},
		{"STL", "1.5", "1,5", "post.stl:5", "decimal point"},
		{"script", "0.5", "0,5", "shelf.material:7", "decimal point"},

		{"SDF world", "static>", "statik>", "world.sdf:10: warning", "did you mean <static>?"},
		{"SDF world", "linear_velocity", "linear_velocty", "world.sdf:4: warning", "did you mean <linear_velocity>?"},
		{"URDF", "<origin", "<orign", "arm.urdf:5: warning", "did you mean <origin>?"},
		{"URDF", "upper=", "uper=", "arm.urdf:10: warning", "did you mean upper?"},
		{"URDF", "selfCollide", "selfColide", "arm.urdf:12: warning", "did you mean <selfCollide>?"},
		{"URDF", ">true<", ">ture<", "arm.urdf:12: warning", "expected true or false"},
		{"server.config", "plugins>", "plugns>", "server.config:2: warning", "did you mean <plugins>?"},
		{"gui.config", "width>", "widht>", "gui.config:2: warning", "did you mean <width>?"},
		{"config.yaml", "private-token", "private_token", "config.yaml:4: warning", `did you mean "private-token"?`},
		{"COLLADA", "translate>", "translat>", "side.dae:16", `did you mean "translate"?`},
		{"OBJ", "usemtl", "usemlt", "board.obj:6", `did you mean "usemtl"?`},
		{"MTL", "map_Kd", "mapKd", "board.mtl:3", `did you mean "map_kd"?`},
		{"script", "diffuse", "difuse", "shelf.material:7", `did you mean "diffuse"?`},

		{"SDF model", "1 0.5 2", "1 NaN 2", "model.sdf:12: error", "<size> needs a finite number"},
		{"SDF model", "1 0.5 2", "1 -0.5 2", "model.sdf:12: error", "<size> of <box> cannot be negative"},
		{"SDF world", ">100<", ">-100<", "world.sdf:13: error", "<update_rate> must be 0 or more"},
		{"URDF", `"1.5"`, `"inf"`, "arm.urdf:5: error", "<mass value> needs a finite number"},
		{"URDF", `"1.5"`, `"-1.5"`, "arm.urdf:5: error", "<mass> must be 0 or more"},
		{"CSV", "20.5", "inf", "heat.csv:2: error", "expected a finite number"},
		{"OBJ", "1.5", "nan", "board.obj:4", "expected finite coordinates"},
		{"MTL", "0.5", "nan", "board.mtl:2", "expected finite numbers"},
		{"script", "0.5", "inf", "shelf.material:7", "expected finite numbers"},
	} {
		p, file := newProject(t), formats[c.format]
		p[file] = strings.ReplaceAll(p[file], c.right, c.wrong)
		_, problems := p.open(t, "plain")
		names := func(line string) bool { return strings.Contains(line, c.where) && strings.Contains(line, c.want) }
		if !slices.ContainsFunc(strings.Split(problems.Error(), "\n"), names) {
			t.Errorf("%s with %s gives:\n%v\nwant %s and %s", c.format, c.wrong, problems, c.where, c.want)
		}
	}
}

func TestAPathThatFitsTwoPicturesIsNotGuessed(t *testing.T) {
	p := newProject(t)
	p[strings.Replace(picture, "clair", "Clair", 1)] = p[picture]
	p["shelf/model.sdf"] = strings.Replace(p["shelf/model.sdf"], "clair", "CLAIR", 1)
	if _, problems := p.open(t, "plain"); runtime.GOOS == "linux" && !strings.Contains(problems.Error(), "<albedo_map> is not loaded") {
		t.Errorf("got %v", problems)
	}
}
