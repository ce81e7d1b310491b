package xmlfile_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

const loose = `

<?xml version="1.1" encoding="ASCII"?>
<!DOCTYPE sdf [<!ENTITY a "b">]>
<!-- run with --iterations 5 --->
<first gz::kind="a&lt;b" gz:plain="1">
  <gz::system_priority>3</gz::system_priority>
  <text>one <!-- aside --> two</text>
  <raw><![CDATA[<not a="tag">]]></raw>
</first>
<second/>
`

func root(t *testing.T, text string) *xmlfile.Element {
	t.Helper()
	document, err := xmlfile.Parse([]byte(text), "test.xml")
	if err != nil {
		t.Fatal(err)
	}
	return document.Roots()[0]
}

func TestLooseXMLKeepsNamesLinesAndLayout(t *testing.T) {
	document, err := xmlfile.Parse([]byte(loose), "test.xml")
	if err != nil {
		t.Fatal(err)
	}
	// What is written is UTF-8, and says so.
	if got := string(document.Bytes()); got != strings.Replace(loose, "ASCII", "UTF-8", 1) {
		t.Errorf("written back as:\n%s", got)
	}
	roots := document.Roots()
	if len(roots) != 2 || roots[1].Place().Line != 11 {
		t.Fatalf("roots = %v", roots)
	}
	first := roots[0]
	priority := first.Child("gz::system_priority")
	if priority.Text() != "3" || priority.Place().String() != "test.xml:7" || priority.Parent() != first {
		t.Errorf("priority = %v at %v", priority, priority.Place())
	}
	if kind, _ := first.Attr("gz::kind"); kind != "a<b" || !slices.Equal(first.AttrNames(), []string{"gz::kind", "gz:plain"}) {
		t.Errorf("attributes of %v", first)
	}
	if text, raw := first.Child("text").Text(), first.Child("raw").Text(); text != "one  two" || raw != `<not a="tag">` {
		t.Errorf("text = %q, raw = %q", text, raw)
	}
}

func TestUnescapedCharactersAreText(t *testing.T) {
	element := root(t, `<a if="x<y & z">R&D ]]> &amp; &nbsp;</a>`)
	if condition, _ := element.Attr("if"); condition != "x<y & z" || element.Text() != "R&D ]]> & &nbsp;" {
		t.Errorf("got %v", element)
	}
}

func TestRootMayBeClosedTwice(t *testing.T) {
	if got := root(t, "<a><b/></a>\n</a>").String(); got != "<a><b/></a>" {
		t.Errorf("got %s", got)
	}
}

func TestEncodingsAndLineEnds(t *testing.T) {
	const text = "<a>\n<b>café</b></a>"
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		out, err := unicode.UTF16(order, bom).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for name, data := range map[string]string{
		"UTF-8 with a mark": "\ufeff" + text,
		"UTF-16LE":          utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no mark":   utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"Latin-1":           "<a>\n<b>caf\xe9</b></a>",
		"CRLF":              strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(text, "\n", "\r"),
	} {
		if b := root(t, data).Child("b"); b.Text() != "café" || b.Place().Line != 2 {
			t.Errorf("%s: %q on line %d", name, b.Text(), b.Place().Line)
		}
	}
}

func TestConvertedFileDeclaresUTF8WhenWritten(t *testing.T) {
	document, err := xmlfile.Parse([]byte("<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>"), "")
	if err != nil {
		t.Fatal(err)
	}
	if got := string(document.Bytes()); got != "<?xml version='1.0' encoding='UTF-8'?><a>é</a>" {
		t.Errorf("got %s", got)
	}
}

func TestSyntaxErrorsHaveLineAndCause(t *testing.T) {
	for _, c := range []struct {
		text, cause string
		line        int
	}{
		{"", "no XML element", 1},
		{"<!-- only -->", "no XML element", 1},
		{"<a>\n<b>\n</a>", "expected </b> to close the element on line 2", 3},
		{"<a>\n<b>", "<b> is never closed", 2},
		{"<a/>\n</b>", "closes nothing", 2},
		{"<a>\n<!-- x", "comment is never closed", 2},
		{"<a>\n<![CDATA[", "CDATA", 2},
		{"<a\nb=c/>", "in quotes", 2},
		{"<a b='1' b='2'/>", "twice", 1},
		{"<a b='1/>", "closing quote", 1},
		{"<a\n<b/></a>", `lacks its closing ">"`, 1},
		{"<a></a\n<b/>", `lacks its closing ">"`, 1},
		{"<a>1 < 2</a>", "&lt;", 1},
		{"<!--\n--><a>\x01</a>", "illegal character", 2},
		{strings.Repeat("<a>", 1000), "nested more than", 1},
	} {
		_, err := xmlfile.Parse([]byte(c.text), "bad.xml")
		var p problem.Problem
		if !errors.As(err, &p) || p.Place != (problem.Place{File: "bad.xml", Line: c.line}) || !strings.Contains(p.Error(), c.cause) {
			t.Errorf("%.30q: got %v, want %q on line %d", c.text, err, c.cause, c.line)
		}
	}
}

func TestMissingFileIsAProblemAndNotExist(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent.xml")
	_, err := xmlfile.Read(path)
	var p problem.Problem
	if !errors.Is(err, fs.ErrNotExist) || !errors.As(err, &p) || p.Place.File != path {
		t.Errorf("got %v", err)
	}
}

func TestEqualIgnoresLayoutOnly(t *testing.T) {
	base := root(t, `<a x="1" y="2"><b>1 2</b><c/></a>`)
	if !base.Equal(root(t, "<a y='2' x='1'>\n<!-- c -->\n<b> 1\n 2 </b><c></c></a>")) {
		t.Error("layout made a difference")
	}
	for _, other := range []string{
		`<a x="1" y="3"><b>1 2</b><c/></a>`, `<a x="1"><b>1 2</b><c/></a>`,
		`<a x="1" y="2"><b>12</b><c/></a>`, `<a x="1" y="2"><c/><b>1 2</b></a>`,
	} {
		if base.Equal(root(t, other)) {
			t.Errorf("equal to %s", other)
		}
	}
	var none *xmlfile.Element
	if !none.Equal(nil) || none.Equal(base) || base.Equal(nil) || none.Child("a").String() != "" {
		t.Error("nil is not an empty element")
	}
}

func FuzzWrittenDocumentReadsBackEqual(f *testing.F) {
	f.Add([]byte(loose))
	f.Add([]byte("\xff\xfe<\x00a\x00/\x00>\x00"))
	f.Add([]byte("<a b='&#10;<'>&amp x]]></a>"))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := xmlfile.Parse(data, "fuzz.xml")
		if err != nil {
			if p := new(problem.Problem); !errors.As(err, p) || p.Place.Line == 0 {
				t.Fatalf("error without a line: %v", err)
			}
			return
		}
		second, err := xmlfile.Parse(first.Bytes(), "again.xml")
		if err != nil {
			t.Fatalf("%q does not read back: %v", first.Bytes(), err)
		}
		if !slices.EqualFunc(first.Roots(), second.Roots(), (*xmlfile.Element).Equal) {
			t.Fatalf("%q changed to %q", first.Bytes(), second.Bytes())
		}
	})
}

func TestDoctypeMayHaveSpaceAfterItsList(t *testing.T) {
	const text = "<!DOCTYPE sdf [\n<!ELEMENT sdf ANY>\n] >\n<sdf><![CDATA[a]]></sdf>"
	document, err := xmlfile.Parse([]byte(text), "a.sdf")
	if err != nil {
		t.Fatal(err)
	}
	if got := string(document.Bytes()); got != text || document.Roots()[0].Place().Line != 4 {
		t.Errorf("got %q", got)
	}
}
