// Package keypublisher is the KeyPublisher plugin, which publishes each key that is pressed
// on /keyboard/keypress, as a gz.msgs.Int32 that holds Qt's code for it. It has no parameters.
package keypublisher

import (
	"fmt"

	"fyne.io/fyne/v2"

	"github.com/pergola-sim/pergola/app/plugin"
	"github.com/pergola-sim/pergola/server/msgs"
	"github.com/pergola-sim/pergola/server/transport"
	"github.com/pergola-sim/pergola/server/xmlfile"
	"github.com/pergola-sim/pergola/widgets"
)

// Register offers the plugin.
func Register(registry *plugin.Registry) {
	registry.Add(plugin.Definition{
		Filename: "KeyPublisher", Title: "Key publisher", Summary: "Publish each key that is pressed", Group: plugin.RunGroup, Load: load,
	})
}

func load(host plugin.Host, _ *xmlfile.Reader) (fyne.CanvasObject, error) {
	publisher, err := transport.Advertise[*msgs.Int32](host.Node(), "/keyboard/keypress")
	if err != nil {
		return nil, err
	}
	// Whoever writes a trigger needs the code.
	last := widgets.NewCaption("Publishing keys")
	host.AddStatus(last)
	for key, code := range qtCodes() {
		host.OnKey(key, func() {
			publisher.Publish(&msgs.Int32{Data: code})
			last.SetText(fmt.Sprintf("Key %d", code))
		})
	}
	return nil, nil
}

// qtCodes returns the values of Qt::Key. That of a character is the ASCII code of its capital.
func qtCodes() map[fyne.KeyName]int32 {
	const special = 0x01000000
	codes := map[fyne.KeyName]int32{
		fyne.KeySpace: ' ', fyne.KeyEscape: special, fyne.KeyTab: special + 1, fyne.KeyBackspace: special + 3,
		fyne.KeyReturn: special + 4, fyne.KeyInsert: special + 6, fyne.KeyDelete: special + 7,
		fyne.KeyHome: special + 0x10, fyne.KeyEnd: special + 0x11,
		fyne.KeyLeft: special + 0x12, fyne.KeyUp: special + 0x13, fyne.KeyRight: special + 0x14, fyne.KeyDown: special + 0x15,
		fyne.KeyPageUp: special + 0x16, fyne.KeyPageDown: special + 0x17,
	}
	for i := range int32(12) {
		codes[fyne.KeyName(fmt.Sprint("F", i+1))] = special + 0x30 + i
	}
	for character := '!'; character <= '~'; character++ {
		if character < 'a' || character > 'z' {
			codes[fyne.KeyName(character)] = character
		}
	}
	return codes
}
