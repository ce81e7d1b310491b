package xmlfile_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pergola-sim/pergola/server/spatial"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

type rotor struct {
	Name  string  `sdf:"name,attr,required"`
	Speed float64 `sdf:"."`
}

type shouted string

func (s *shouted) DecodeFrom(r *xmlfile.Reader) { *s = shouted(strings.ToUpper(r.String("", ""))) }

type craft struct {
	Link        string  `sdf:"link_name,required"`
	WheelRadius float64 `sdf:",positive"`
	TFTopic     string
	Most        float64 `sdf:"max,limit,nonnegative"`
	Count       uint8
	Enabled     bool
	Delay       time.Duration
	Offset      spatial.Vec3
	Rotor       []rotor
	Gains       struct{ P, I float64 }
	Seed        *int
	Call        shouted
	Left        int `sdf:"-"`
}

func decodeCraft(t *testing.T, children string) (craft, *xmlfile.Reader, error) {
	t.Helper()
	document, err := xmlfile.Parse([]byte("<plugin>"+children+"</plugin>"), "w.sdf")
	if err != nil {
		t.Fatal(err)
	}
	settings := craft{WheelRadius: 0.2, TFTopic: "/tf"}
	settings.Gains.I = 7
	reader := xmlfile.NewReader(document.Roots()[0])
	err = reader.Decode(&settings)
	return settings, reader, err
}

func TestDecodeFillsWhatIsGivenAndKeepsTheDefaults(t *testing.T) {
	got, reader, err := decodeCraft(t, `<link_name>base</link_name><tf_topic>/a</tf_topic><max>inf</max><count>3</count>
		<enabled>True</enabled><delay>0.25</delay><offset>1 2 3</offset><rotor name="a">5</rotor><rotor name="b"/>
		<gains><p>2</p></gains><call>hi</call>`)
	want := craft{
		Link: "base", WheelRadius: 0.2, TFTopic: "/a", Most: math.Inf(1), Count: 3, Enabled: true, Delay: 250 * time.Millisecond,
		Offset: spatial.V(1, 2, 3), Rotor: []rotor{{"a", 5}, {"b", 0}}, Gains: struct{ P, I float64 }{2, 7}, Call: "HI",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil || len(reader.Unread()) > 0 {
		t.Errorf("error %v, unread %v, difference:\n%s", err, reader.Unread(), diff)
	}
}

func TestDecodeReportsEachMistakeWithItsLine(t *testing.T) {
	const link = "<link_name>base</link_name>\n"
	for children, want := range map[string]string{
		"":                                      "w.sdf:1: error: <link_name> is missing",
		"\n<link_name/>":                        "w.sdf:2: error: <link_name> is missing",
		link + "<wheel_radius>0</wheel_radius>": `w.sdf:2: error: <wheel_radius> must be above zero, found "0"`,
		link + "<max>-inf</max>":                "w.sdf:2: error: <max> must be zero or more",
		link + "<count>256</count>":             "w.sdf:2: error: <count> must be from 0 to 255",
		link + "<seed>1.5</seed>":               "w.sdf:2: error: <seed> must be a whole number",
		link + "<delay>1e300</delay>":           "w.sdf:2: error: <delay> must be from",
		link + "<gains><p>nan</p></gains>":      "w.sdf:2: error: <p> needs a finite number",
		link + "<rotor/>":                       "w.sdf:2: error: <rotor> needs the attribute name",
		link + link:                             "w.sdf:2: warning: <link_name> is given again",
		link + "<wheel_radus>1</wheel_radus>":   "wheel_radius",
		link + "<gains><q>1</q></gains>":        "w.sdf:2: warning",
		link + "<left>1</left>":                 "w.sdf:2: warning",
	} {
		_, reader, err := decodeCraft(t, children)
		all := append(reader.Problems(), reader.Unread()...)
		if len(all) != 1 || !strings.Contains(all.Error(), want) || (err != nil) != strings.Contains(want, "error") {
			t.Errorf("%q gives %v and the problems %v, want one with %q", children, err, all, want)
		}
	}
}
