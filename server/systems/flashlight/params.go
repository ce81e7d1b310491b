package flashlight

import (
	"math"
	"time"

	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// readBlocks reads the <block> elements of a <light>, or else the light as one block.
func readBlocks(light *xmlfile.Reader) []Block {
	var blocks []Block
	for _, block := range light.Children("block") {
		blocks = append(blocks, readBlock(block))
	}
	if len(blocks) == 0 {
		return []Block{readBlock(light)}
	}
	for _, name := range []string{"duration", "interval", "color"} {
		if light.Has(name) {
			light.Report(light.Place(name).Warningf("<%s> is ignored, since its <light> has a <block>", name))
		}
	}
	return blocks
}

func readBlock(r *xmlfile.Reader) Block {
	return Block{
		Duration: readSeconds(r, "duration"),
		Interval: readSeconds(r, "interval"),
		Color:    sdf.ReadColor(r, "color", sdf.Color{}),
	}
}

func readSeconds(r *xmlfile.Reader, name string) time.Duration {
	const longest = 1e9 // 30 years, which a Duration still holds
	if r.String(name, "") == "" {
		r.Report(r.Place(name).Errorf("<%s> needs <%s> in seconds; 0 is used", r.Element().Name(), name))
		return 0
	}
	seconds := r.Limit(name, 0)
	if seconds < 0 {
		r.Report(r.Place(name).Errorf("<%s> must be 0 or more seconds, found %g; 0 is used", name, seconds))
		return 0
	}
	return time.Duration(math.Round(min(seconds, longest) * float64(time.Second)))
}
