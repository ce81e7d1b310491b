package guiconfig

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func TestAnEditChangesOnlyWhatItMust(t *testing.T) {
	const before = `<!-- mine -- all mine -->
<window>
  <!-- <width>5</width> -->
  <width>5</width>
</window>
<plugin filename="Closed"/>
<plugin filename="OnlyGazebos"><a::b>1</a::b></plugin>
<plugin filename="Twin">
  <!-- why -->
  <gz-gui>
    <property key="state" type="string">docked</property>
  </gz-gui>
</plugin>
`
	u := newUser(t)
	path := u.write(homeFile, before)
	plugins := u.load().Plugins
	editor, err := Edit(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := string(editor.Bytes()); got != before {
		t.Errorf("with no edit the file becomes:\n%s", got)
	}
	card := plugins[2].Card
	card.Floating, card.X = true, 40
	editor.Replace(plugins[0], nil)
	editor.Replace(plugins[2], plugins[2].With(card, nil))
	editor.SetWindow(Window{Width: 800, Height: 600, Style: Style{Theme: DarkTheme}})
	editor.SetQuickStart(false)
	want := strings.NewReplacer(
		"\n  <width>5</width>", "\n  <width>800</width>\n  <height>600</height>\n  <style material_theme=\"Dark\"/>",
		"\n<plugin filename=\"Closed\"/>", "",
		">docked</property>", ">floating</property>\n    <property key=\"x\" type=\"double\">40</property>",
	).Replace(before) + "\n<dialog name=\"quick_start\" show_again=\"false\"/>\n"
	if got := string(editor.Bytes()); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if u.write(homeFile, want); u.load().QuickStart {
		t.Error("show_again is not honoured")
	}
	if _, err := Edit(u.write(homeFile, "<window>")); err == nil {
		t.Error("a broken file would be overwritten")
	}
}

func TestAnyArrangementReadsBackTheSame(t *testing.T) {
	parse := func(t *rapid.T, text []byte) []*Plugin {
		document, err := xmlfile.Parse(text, "gui.config")
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		f, problems := readDocument(document)
		if len(problems) > 0 {
			t.Fatalf("%v\n%s", problems, text)
		}
		return f.plugins
	}
	rapid.Check(t, func(t *rapid.T) {
		editor, _ := Edit("")
		if rapid.Bool().Draw(t, "blank") {
			editor = editor.Blank()
		}
		var want []*Plugin
		for _, listed := range append(parse(t, assets.GUIConfig()), nil, nil) {
			now := listed
			if now == nil {
				now = &Plugin{Filename: "Added", Card: DefaultCard()}
			}
			card := now.Card
			if rapid.Bool().Draw(t, "moved") {
				card.Floating, card.Collapsed, card.Anchors = rapid.Bool().Draw(t, "floating"), rapid.Bool().Draw(t, "collapsed"), Anchors{}
				card.X, card.Width, card.Area, card.Share = float64(rapid.IntRange(0, 4000).Draw(t, "x")), 300, Below, 1.25
				card.Order = rapid.IntRange(0, 9).Draw(t, "order")
			}
			text := rapid.SampledFrom([]string{"", "a > b\nc", `"<&>"`}).Draw(t, "text")
			now = now.With(card, func(element *xmlfile.Draft) { element.Set("message", text, element.Place) })
			if !reflect.DeepEqual(now.Card, card) {
				t.Fatalf("%+v became %+v", card, now.Card)
			}
			if rapid.IntRange(0, 5).Draw(t, "closed") == 0 {
				now = nil
			} else {
				want = append(want, now)
			}
			editor.Replace(listed, now)
		}
		if got := parse(t, editor.Bytes()); !slices.EqualFunc(got, want, func(a, b *Plugin) bool { return a.Element.Equal(b.Element) }) {
			t.Fatalf("the file is:\n%s", editor.Bytes())
		}
	})
}

func TestAPropertyThatIsGivenTwiceIsChangedWhereItCounts(t *testing.T) {
	plugin := parse(t, `<plugin filename="A"><gz-gui><property key="x">1</property><property key=" x ">2</property></gz-gui></plugin>`).Plugins[0]
	card := plugin.Card
	card.X = 40
	if got := plugin.With(card, nil).Card.X; got != 40 {
		t.Errorf("x is %g, want 40", got)
	}
}
