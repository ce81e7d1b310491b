package teleop

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"

	"github.com/pergola-sim/pergola/widgets"
	"github.com/pergola-sim/pergola/widgets/icon"
)

var pictures = [axisCount][2]icon.Icon{
	forward:  {`<path d="M12 19V5M6.5 10.5L12 5L17.5 10.5"/>`, `<path d="M12 5V19M6.5 13.5L12 19L17.5 13.5"/>`},
	yaw:      {`<path d="M18 20V15C18 11.5 15.5 9 12 9H5M9.5 4.5L5 9L9.5 13.5"/>`, `<path d="M6 20V15C6 11.5 8.5 9 12 9H19M14.5 4.5L19 9L14.5 13.5"/>`},
	sideways: {`<path d="M19 12H5M10.5 6.5L5 12L10.5 17.5"/>`, `<path d="M5 12H19M13.5 6.5L19 12L13.5 17.5"/>`},
	vertical: {`<path d="M12 15V4M7.5 8.5L12 4L16.5 8.5M5 20H19"/>`, `<path d="M12 4V15M7.5 10.5L12 15L16.5 10.5M5 20H19"/>`},
}

// keycap is a button that acts for as long as it is held.
type keycap struct {
	widgets.Button
	held func(down bool)
}

func newKeycap(picture icon.Icon, key fyne.KeyName, name string, held func(down bool)) *keycap {
	k := &keycap{held: held}
	k.Icon, k.IconSize, k.LabelSize, k.Tooltip = picture, 18, theme.SizeNameCaptionText, name+": hold this, or the key "+string(key)
	if len(key) == 1 {
		k.Label = string(key)
	}
	k.ExtendBaseWidget(k)
	return k
}

func (k *keycap) set(down, enabled bool) {
	if k.Active != down || k.Disabled == enabled {
		k.Active, k.Disabled = down, !enabled
		k.Refresh()
	}
}

// MouseDown implements desktop.Mouseable.
func (k *keycap) MouseDown(event *desktop.MouseEvent) {
	k.held(event.Button == desktop.MouseButtonPrimary)
}

// MouseUp implements desktop.Mouseable.
func (k *keycap) MouseUp(*desktop.MouseEvent) { k.held(false) }

// DragEnd lets go too, since Fyne gives the MouseUp to whatever is then under the pointer.
func (k *keycap) DragEnd() { k.held(false) }

// MouseOut lets go, in case no release is ever seen.
func (k *keycap) MouseOut() {
	k.Button.MouseOut()
	k.held(false)
}

// framed makes a flat button look like a key.
func framed(button fyne.CanvasObject) fyne.CanvasObject {
	return widgets.NewBar(theme.ColorNameButton, button)
}
