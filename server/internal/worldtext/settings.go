package worldtext

import (
	"slices"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

func (r *round) compareSettings(world pair) {
	element := r.document.World.Element
	profile := sdf.DefaultProfile(xmlfile.NewReader(element)).Element()
	var settings []string
	live, read := component.Physics.Of(r.live, world.live), r.document.World.Physics
	if live.StepSize != read.StepSize {
		settings = append(settings, numbers("max_step_size", live.StepSize.Seconds()))
	}
	if live.RealTimeFactor != r.FirstFactor && !near(live.RealTimeFactor, read.RealTimeFactor) {
		settings = append(settings, numbers("real_time_factor", live.RealTimeFactor))
	}
	if gravity := component.Gravity.Of(r.live, world.live); !nearVector(gravity, r.document.World.Gravity) {
		if version := attr(r.document.Root, "version"); element.Child("gravity") == nil && slices.Contains([]string{"1.3", "1.4", "1.5"}, version) {
			settings = append(settings, vector("gravity", gravity))
		} else {
			put(&r.revision, element, vector("gravity", gravity))
		}
	}
	if profile == nil && settings != nil {
		r.revision.Append(element, branch(`physics name="default" type="ignored"`, settings...))
		return
	}
	for _, setting := range settings {
		put(&r.revision, profile, setting)
	}
}

func (r *round) compareGlobe(world pair) {
	live, placed := component.Globe.Get(r.live, world.live)
	settings := globeSettings(live)
	if !placed || slices.Equal(settings, globeSettings(component.Globe.Of(&r.read, world.read))) {
		return
	}
	r.setWithin(world.read, "spherical_coordinates", func(revision *xmlfile.Revision, element *xmlfile.Element) {
		for _, setting := range settings {
			put(revision, element, setting)
		}
	})
}

func globeSettings(g sdf.Globe) []string {
	settings := []string{
		numbers("latitude_deg", g.Origin.Latitude), numbers("longitude_deg", g.Origin.Longitude),
		numbers("elevation", g.Origin.Elevation), numbers("heading_deg", g.Heading),
	}
	switch g.Planet {
	case sdf.Earth():
		return append(settings, leaf("surface_model", "EARTH_WGS84"))
	case sdf.Moon():
		return append(settings, leaf("surface_model", "MOON_SCS"))
	}
	return append(settings, leaf("surface_model", "CUSTOM_SURFACE"),
		numbers("surface_axis_equatorial", g.Planet.Equatorial), numbers("surface_axis_polar", g.Planet.Polar))
}
