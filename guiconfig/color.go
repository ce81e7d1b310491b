package guiconfig

import (
	"image/color"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// materialColors are the main shades of Material Design's palette, which
// material_primary and material_accent may name.
var materialColors = map[string]string{
	"red": "#f44336", "pink": "#e91e63", "purple": "#9c27b0", "deeppurple": "#673ab7",
	"indigo": "#3f51b5", "blue": "#2196f3", "lightblue": "#03a9f4", "cyan": "#00bcd4",
	"teal": "#009688", "green": "#4caf50", "lightgreen": "#8bc34a", "lime": "#cddc39",
	"yellow": "#ffeb3b", "amber": "#ffc107", "orange": "#ff9800", "deeporange": "#ff5722",
	"brown": "#795548", "grey": "#9e9e9e", "bluegrey": "#607d8b",
}

// readColor returns the colour that text spells, or nil if it is empty or, with a warning, unreadable.
func readColor(r *xmlfile.Reader, what, text string) color.Color {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	c, ok := parseColor(strings.ToLower(text))
	if !ok {
		r.Report(r.Element().Place().Warningf("%s %q is not a colour, and is ignored", what, text).
			Advise("write #rgb, #rrggbb, #aarrggbb or a name such as steelblue"))
		return nil
	}
	return c
}

func parseColor(text string) (color.NRGBA, bool) {
	if named, ok := colornames.Map[text]; ok || text == "transparent" {
		return color.NRGBA(named), true
	}
	digits, ok := strings.CutPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if len(digits) == 6 {
		digits = "ff" + digits
	}
	argb, err := strconv.ParseUint(digits, 16, 32)
	return color.NRGBA{A: uint8(argb >> 24), R: uint8(argb >> 16), G: uint8(argb >> 8), B: uint8(argb)},
		ok && len(digits) == 8 && err == nil
}
