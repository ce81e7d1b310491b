//go:build !linux || !amd64 || !cgo || gles || ci || wayland

package blit

import (
	"image"

	"fyne.io/fyne/v2"
)

// Surface copies nothing on this platform.
type Surface struct{}

// Copy reports that Fyne must paint the picture.
func (*Surface) Copy(fyne.CanvasObject, *image.RGBA, image.Point) bool { return false }

// Rearm does nothing.
func (*Surface) Rearm() {}
