package mesh

import (
	"cmp"
	"math"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

// mapPlacement holds a map's options -s and -o: the picture is read at coordinates·repeat + origin, with v upwards.
type mapPlacement struct{ repeat, origin [2]float64 }

// shift returns what to add to coordinates that run downwards, so that Material.Repeat does the rest.
func (p mapPlacement) shift() [2]float64 {
	across, up := cmp.Or(p.repeat[0], 1), cmp.Or(p.repeat[1], 1)
	return [2]float64{math.Mod(p.origin[0], 1) / across, math.Mod(1-up-p.origin[1], 1) / up}
}

// readMapOptions returns the file name that follows a map's options, and what they say.
func (m *mtlMaterial) readMapOptions(place problem.Place, words []string) (name string, placed mapPlacement) {
	for len(words) > 2 && words[0][0] == '-' {
		end := 2 // every option has one value, and some have more numbers
		for ; end < len(words)-1; end++ {
			if _, err := parseNumber(words[end]); err != nil {
				break
			}
		}
		switch option, values := strings.ToLower(words[0]), words[1:end]; option {
		case "-s":
			placed.repeat = m.readPair(place, option, values)
		case "-o":
			placed.origin = m.readPair(place, option, values)
		default:
			if !changesNothing(option, values[0]) {
				m.reading.report(place.Notef("the option %.20s of a map is ignored", option))
			}
		}
		words = words[end:]
	}
	return strings.Join(words, " "), placed
}

// readPair reads u and, if it is there, v.
func (m *mtlMaterial) readPair(place problem.Place, option string, words []string) (pair [2]float64) {
	if err := parseNumbers(pair[:min(2, len(words))], words); err != nil || !allFinite(pair[:]) {
		m.reading.report(place.Warningf("%s is ignored: found %.40q, expected finite numbers", option, strings.Join(words, " ")))
		return [2]float64{}
	}
	return pair
}

// changesNothing reports whether an option only states its default, as exporters often do.
func changesNothing(option, value string) bool {
	number, _ := parseNumber(value)
	return option == "-bm" && number == 1 || option == "-clamp" && strings.EqualFold(value, "off")
}
