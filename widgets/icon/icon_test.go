package icon

import (
	"image/color"
	"math"
	"testing"
)

var all = []Icon{
	Play, Pause, Step, Reset, Refresh, Save, Close, ChevronDown, ChevronRight, Dock, Undock, Grip, Folder, Plugins,
	Info, Warning, Error, Check, Box, Sphere, Cylinder, Cone, Capsule, Ellipsoid, PointLight, DirectionalLight, SpotLight,
	World, Link, Joint, Visual, Collision, Camera,
}

// coverage returns the share of an icon's square that is inked.
func coverage(icon Icon, size int) float64 {
	picture, ink := icon.Draw(size, color.Black), 0.0
	for alpha := 3; alpha < len(picture.Pix); alpha += 4 {
		ink += float64(picture.Pix[alpha]) / 255
	}
	return ink / float64(size*size)
}

func TestIconsKeepTheirWeightAtAnyScale(t *testing.T) {
	for _, icon := range all {
		small, large := coverage(icon, 24), coverage(icon, 72)
		if small < 0.03 || math.Abs(large/small-1) > 0.1 {
			t.Errorf("%s covers %.3f of 24 pixels and %.3f of 72", icon, small, large)
		}
	}
}

func TestABrokenIconIsBlank(t *testing.T) {
	if ink := coverage(`<path d="M1 1L20 20`, 24); ink != 0 {
		t.Errorf("it covers %v", ink)
	}
}
