package guiconfig

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/assets"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Editor changes a gui.config. What it is not told to change stays as it was
// written, with its comments and the plugins that only Gazebo has.
type Editor struct {
	document *xmlfile.Document
	roots    []*xmlfile.Draft
	// origins holds the element that each draft was made from.
	origins map[*xmlfile.Draft]*xmlfile.Element
	// replaced keeps two plugins that are alike from being taken for one.
	replaced map[*xmlfile.Draft]bool
}

// Edit starts from the file at path, or from the built-in one if there is none.
// It refuses a file that is not XML, which may be in the middle of being edited.
func Edit(path string) (*Editor, error) {
	document, err := xmlfile.Read(path)
	if path == "" || errors.Is(err, fs.ErrNotExist) {
		document, err = xmlfile.Parse(assets.GUIConfig(), "built-in gui.config")
	}
	if err != nil {
		return nil, err
	}
	return newEditor(document), nil
}

func newEditor(document *xmlfile.Document) *Editor {
	e := &Editor{document: document, origins: map[*xmlfile.Draft]*xmlfile.Element{}, replaced: map[*xmlfile.Draft]bool{}}
	for _, root := range document.Roots() {
		draft := root.Draft()
		e.roots, e.origins[draft] = append(e.roots, draft), root
	}
	return e
}

// SetQuickStart says whether the start screen is wanted.
func (e *Editor) SetQuickStart(wanted bool) {
	e.root(&xmlfile.Draft{Name: "dialog"}, isQuickStart).SetAttr("name", quickStartName).SetAttr("show_again", strconv.FormatBool(wanted))
}

// SetTheme chooses the light or the dark look.
func (e *Editor) SetTheme(theme Theme) {
	style := e.window().Ensure("style", problem.Place{})
	if !strings.EqualFold(attr(style, "material_theme"), string(theme)) {
		style.SetAttr("material_theme", strings.ToUpper(string(theme[:1]))+string(theme[1:]))
	}
}

// SetWindow writes the window's sizes and its theme.
func (e *Editor) SetWindow(settings Window) {
	window := e.window()
	set := func(name string, size int) {
		if size > 0 {
			window.Set(name, strconv.Itoa(min(size, maxSize)), problem.Place{})
		} else {
			window.Children = slices.DeleteFunc(window.Children, called(name))
		}
	}
	set("width", settings.Width)
	set("height", settings.Height)
	set("side_width", settings.SideWidth)
	set("below_height", settings.BelowHeight)
	e.SetTheme(settings.Style.Theme)
}

// Replace puts a plugin in the place of one that was read from the file, or else at the end.
// With nil for after it only removes.
func (e *Editor) Replace(before, after *Plugin) {
	at := slices.IndexFunc(e.roots, func(root *xmlfile.Draft) bool {
		return before != nil && !e.replaced[root] && e.origins[root] != nil && e.origins[root].Equal(before.Element)
	})
	switch {
	case at >= 0 && after == nil:
		e.roots = slices.Delete(e.roots, at, at+1)
	case at >= 0:
		*e.roots[at], e.replaced[e.roots[at]] = *after.Element.Draft(), true
	case after != nil:
		e.roots = append(e.roots, after.Element.Draft())
	}
}

// Bytes returns the file as it now is.
func (e *Editor) Bytes() []byte {
	return []byte(splice(string(e.document.Bytes()), e.document.Roots(), e.roots, e.origins, "") + "\n")
}

// Blank returns an editor of a new file, which has this one's settings and no plugins.
func (e *Editor) Blank() *Editor {
	text := "<?xml version=\"1.0\"?>\n"
	e.window()
	for _, root := range e.roots {
		if root.Name != "plugin" {
			text += "\n" + root.Element().String() + "\n"
		}
	}
	document, err := xmlfile.Parse([]byte(text), "")
	if err != nil {
		panic(err) // It has just been written from elements.
	}
	return newEditor(document)
}

func (e *Editor) window() *xmlfile.Draft {
	return e.root(&xmlfile.Draft{Name: "window"}, called("window"))
}

// root returns the first outermost element that matches, and adds fresh if there is none.
func (e *Editor) root(fresh *xmlfile.Draft, matches func(*xmlfile.Draft) bool) *xmlfile.Draft {
	if at := slices.IndexFunc(e.roots, matches); at >= 0 {
		return e.roots[at]
	}
	e.roots = append(e.roots, fresh)
	return fresh
}

const quickStartName = "quick_start"

func isQuickStart(draft *xmlfile.Draft) bool {
	return draft.Name == "dialog" && attr(draft, "name") == quickStartName
}

func called(name string) func(*xmlfile.Draft) bool {
	return func(draft *xmlfile.Draft) bool { return draft.Name == name }
}

func attr(draft *xmlfile.Draft, name string) string {
	for _, a := range draft.Attrs {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}
