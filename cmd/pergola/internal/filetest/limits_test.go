package filetest

import (
	"fmt"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pergola-sim/pergola/server/resource"
	"github.com/pergola-sim/pergola/server/sdf"
)

const repository = "../../../.."

// constants gives, for each row of docs/limits.md, the file and the name of each of its figures in order.
var constants = map[string]string{
	"Size of an XML file":                 "xmlfile/document.go maxBytes",
	"Elements, attributes and comments":   "xmlfile/document.go maxNodes",
	"Nesting of elements":                 "xmlfile/document.go maxDepth",
	"Attributes of an element":            "xmlfile/document.go maxAttrs",
	"Numbers in an element of a world":    "xmlfile/values.go maxValues",
	"Wait for a pipe":                     "xmlfile/read.go maxWriterWait maxPipeWait",
	"Nesting of includes":                 "sdf/include.go maxIncludeDepth",
	"What includes expand to":             "sdf/include.go maxWork workPerInclude",
	"Entities":                            "sdf/size.go MaxEntities",
	"A length":                            "sdf/resolve.go maxLength",
	"Unknown elements that are listed":    "sdf/check.go maxUnknowns",
	"Size of any other mesh or picture":   "mesh/reading.go maxFileBytes",
	"Size of a material script":           "mesh/script.go maxScriptBytes",
	"Triangles of a mesh":                 "mesh/reading.go maxTriangles",
	"Vertices of an OBJ file":             "mesh/size.go maxVertices",
	"Words in a line":                     "mesh/reading.go maxWords",
	"Numbers in a COLLADA or glTF file":   "mesh/gltf_buffer.go maxNumbers",
	"Nodes of a mesh":                     "mesh/reading.go maxNodes maxNodeDepth",
	"Joints of a skeleton":                "mesh/skeleton.go maxJoints",
	"Animation keys":                      "mesh/reading.go maxKeys",
	"Pixels of a texture":                 "mesh/reading.go maxPixels",
	"Side of a heightmap":                 "mesh/heightmap.go maxHeightmapSide",
	"Points of a geometry's polylines":    "mesh/extrude.go maxPolylinePoints",
	"Environment CSV":                     "systems/environment/csv.go maxBytes maxValues",
	"Fuel's config.yaml":                  "fuel/settings.go maxConfigBytes",
	"A download":                          "fuel/download.go maxArchiveBytes",
	"What a model's or log's zip unpacks": "internal/zipfile/unpack.go maxUnpackedBytes maxGrowth maxEntries",
	"Side of a camera's image":            "systems/sensors/internal/optics/settings.go maxSide",
	"Rays of a lidar":                     "systems/lidar/settings.go maxRays",
	"An incoming message":                 "transport/internal/network/endpoint.go maxMessageBytes",
	"Entity ids in a log or on the wire":  "state/wire.go maxEntity",
}

// valueOf works out a constant from its source. A duration is in seconds.
func valueOf(t *testing.T, file, name string) float64 {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(repository, "server", file))
	must(t, err)
	found := regexp.MustCompile(`(?m)^(?:\t|const )` + name + ` += ([^/\n]+)`).FindSubmatch(source)
	if found == nil {
		t.Fatalf("%s has no constant %s", file, name)
	}
	expression := strings.Replace(string(found[1]), "time.Second", "1", 1)
	if before, after, uses := strings.Cut(expression, "maxTriangles"); uses {
		expression = before + fmt.Sprint(valueOf(t, "mesh/reading.go", "maxTriangles")) + after
	}
	result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, expression)
	must(t, err)
	value, err := strconv.ParseFloat(result.Value.ExactString(), 64)
	must(t, err)
	return value
}

func TestThePageOfLimitsHasTheFiguresOfTheCode(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(repository, "docs", "limits.md"))
	must(t, err)
	figure, units := regexp.MustCompile(`(\d[\d,]*)( [MG]iB)?`), map[string]float64{"": 1, " MiB": 1 << 20, " GiB": 1 << 30}
	rows := regexp.MustCompile(`(?m)^\| ([^|]+) \| (\d[^|]*) \|`).FindAllStringSubmatch(string(page), -1)
	if len(rows) != len(constants) {
		t.Errorf("the page has %d limits, want %d", len(rows), len(constants))
	}
	for _, row := range rows {
		names, figures := strings.Fields(constants[row[1]]), figure.FindAllStringSubmatch(row[2], -1)
		if len(names) != 1+len(figures) {
			t.Errorf("%s: the figures %q do not go with the constants %q", row[1], row[2], names)
			continue
		}
		for i, stated := range figures {
			value, _ := strconv.ParseFloat(strings.ReplaceAll(stated[1], ",", ""), 64)
			if want := valueOf(t, names[0], names[1+i]); value*units[stated[2]] != want {
				t.Errorf("%s: the page says %s, and %s is %v", row[1], stated[0], names[1+i], want)
			}
		}
	}
}

var loader = sdf.Loader{Finder: resource.NewFinder(func(string) string { return "" })}

func TestWhatIsPastALimitIsRefusedOnce(t *testing.T) { underMemoryCap(t, refuseFilesPastLimits) }

func refuseFilesPastLimits(t *testing.T) {
	model := func(body string) string {
		return `<sdf version="1.11"><model name="m"><static>true</static>` + body + `</model></sdf>`
	}
	numbered := func(count int, format string) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	drawn := func(uri string) string {
		return model(`<link name="l"><visual name="v"><geometry><mesh><uri>` + uri + `</uri></mesh></geometry></visual></link>`)
	}
	strip := `<tristrips><input semantic="VERTEX"/><p>` + strings.Repeat("0 ", 2_000_003) + `</p></tristrips>`
	for want, files := range map[string]project{
		"limit of 2000000 elements": {"m.sdf": model(strings.Repeat("<a/>", 2_000_000))},
		"limit of 1000000 values":   {"m.sdf": model("<pose>" + strings.Repeat("0 ", 1_000_001) + "</pose>")},
		"more than 1000 elements":   {"m.sdf": model(strings.Repeat("<other/>", 5000))},
		"limit of 250000 entities": {
			"m.sdf":    model(numbered(300, "<include><uri>part.sdf</uri><name>p%d</name></include>")),
			"part.sdf": model(`<link name="l">` + numbered(1000, `<visual name="%d"/>`) + `</link>`),
		},
		"a.obj:1: the line has more than the limit of 1000000 words": {"m.sdf": drawn("a.obj"), "a.obj": "v" + strings.Repeat(" 0", 1_000_000)},
		"a.obj:5: the mesh has more than the limit of 4000000 triangles": {
			"m.sdf": drawn("a.obj"), "a.obj": strings.Repeat("F"+strings.Repeat("\t1", 900_000)+"\n", 5),
		},
		"a.dae:1: the mesh has more than the limit of 4000000 triangles": {"m.sdf": drawn("a.dae"), "a.dae": "<COLLADA><mesh>" + strip + strip + "</mesh></COLLADA>"},
	} {
		folder := t.TempDir()
		for name, content := range files {
			must(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
		}
		if _, problems := loader.Load(filepath.Join(folder, "m.sdf")); strings.Count(problems.Error(), want) != 1 || len(problems) > 2 {
			t.Errorf("got %.500v\nwant %s", problems, want)
		}
	}
}
