package widgets

import (
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/pergola-sim/pergola/widgets/icon"
)

// AskWhereToSave asks for the name of a file, starting from a suggestion, whose extension a name
// without one gets. Unlike Fyne's dialog it touches no file, so that the caller can write atomically.
func AskWhereToSave(window fyne.Window, title, suggestion string, chosen func(path string)) {
	suggestion, _ = filepath.Abs(suggestion)
	d := &saveDialog{extension: filepath.Ext(suggestion), folder: widget.NewEntry(), remark: NewCaption("")}
	d.name = NewSearchField("", func(string) { d.check() })
	d.name.ActionItem, d.name.Text, d.folder.Text = nil, filepath.Base(suggestion), filepath.Dir(suggestion)
	d.name.CursorColumn = len([]rune(strings.TrimSuffix(d.name.Text, d.extension)))
	d.remark.Shrinks, d.remark.ColorName = true, theme.ColorNameWarning

	browse := NewButton(icon.Folder, "", func() { d.browse(window) })
	browse.Label = "Browse…"
	label := func(text string) fyne.CanvasObject {
		name := NewText(text)
		name.ColorName = theme.ColorNamePlaceHolder
		return container.New(layout.NewCustomPaddedLayout(0, 0, 0, 8), name)
	}
	form := container.New(layout.NewFormLayout(),
		label("Name"), d.name, label("Folder"), container.NewBorder(nil, nil, nil, browse, d.folder), label(""), d.remark)
	d.save = &widget.Button{Importance: widget.HighImportance, OnTapped: func() { chosen(d.path()) }}
	question := NewDialog(window.Canvas(), title, form, widget.NewButton("Cancel", nil), d.save)
	question.Width = 520
	d.folder.OnChanged = d.name.OnChanged
	d.name.OnSubmitted = func(string) {
		d.check()
		question.accept()
	}
	d.folder.OnSubmitted = d.name.OnSubmitted
	d.name.OnKey = func(key fyne.KeyName) bool {
		if key == fyne.KeyEscape {
			question.Close()
		}
		return key == fyne.KeyEscape
	}
	d.check()
	question.Open()
	window.Canvas().Focus(d.name)
	selectToStart(&d.name.Entry)
}

// selectToStart selects what lies before the cursor, so that typing replaces it. Fyne has only the keys for that.
func selectToStart(entry *widget.Entry) {
	shift := &fyne.KeyEvent{Name: desktop.KeyShiftLeft}
	entry.KeyDown(shift)
	entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyHome})
	entry.KeyUp(shift)
}

type saveDialog struct {
	extension string
	name      *SearchField
	folder    *widget.Entry
	remark    *Text
	save      *widget.Button
}

func (d *saveDialog) path() string {
	path := strings.TrimSpace(d.name.Text)
	if filepath.Ext(path) == "" {
		path += d.extension
	}
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		path = filepath.Join(strings.TrimSpace(d.folder.Text), path)
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~"+string(filepath.Separator)) {
		path = home + path[1:]
	}
	return path
}

// check says what saving under the present name would do.
func (d *saveDialog) check() {
	folder, folderErr := os.Stat(filepath.Dir(d.path()))
	file, fileErr := os.Stat(d.path())
	label, remark, possible := "Save", "", false
	switch {
	case strings.TrimSpace(d.name.Text) == "":
	case folderErr != nil || !folder.IsDir():
		remark = "There is no such folder."
	case fileErr == nil && file.IsDir():
		remark = "That is the name of a folder."
	case fileErr == nil:
		label, remark, possible = "Replace", file.Name()+" is there already, and will be replaced.", true
	default:
		possible = true
	}
	d.remark.SetText(remark)
	if d.save.SetText(label); possible {
		d.save.Enable()
	} else {
		d.save.Disable()
	}
}

func (d *saveDialog) browse(window fyne.Window) {
	chooser := dialog.NewFolderOpen(func(folder fyne.ListableURI, _ error) {
		if folder != nil {
			d.folder.SetText(folder.Path())
		}
	}, window)
	if location, err := storage.ListerForURI(storage.NewFileURI(filepath.Dir(d.path()))); err == nil {
		chooser.SetLocation(location)
	}
	chooser.SetView(dialog.ListView)
	chooser.Resize(window.Canvas().Size().SubtractWidthHeight(60, 60).Min(fyne.NewSize(820, 560)))
	chooser.SetTitleText("Choose a folder")
	chooser.SetConfirmText("Choose")
	// Fyne logs an error for each of the usual folders, such as Videos, that the user lacks.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	chooser.Show()
}
