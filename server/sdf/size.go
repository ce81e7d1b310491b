package sdf

import (
	"slices"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// MaxEntities is the most models, links, joints, collisions, visuals, sensors, lights
// and actors that a world may hold in all.
const MaxEntities = 250_000

// Entities counts the model and all that is in it.
func (m *Model) Entities() int {
	count := 1
	for _, link := range m.Links {
		count += 1 + len(link.Collisions) + len(link.Visuals) + len(link.Lights) + len(link.Sensors)
	}
	for _, joint := range m.Joints {
		count += 1 + len(joint.Sensors)
	}
	for _, nested := range m.Models {
		count += nested.Entities()
	}
	return count
}

var entityTags = []string{"model", "actor", "include", "link", "joint", "collision", "visual", "sensor", "light"}

// admit counts what a model or world holds, before memory is spent on it, and reports
// whether that is within the limit.
func (l *loading) admit(holder *frame) bool {
	if l.tooLarge {
		return false
	}
	if l.entities += countEntities(holder.r.Element()); l.entities >= MaxEntities { // The world is one too.
		l.tooLarge = true
		holder.r.Report(holder.place().Errorf("<%s> takes the world past the limit of %d entities", holder.kind, MaxEntities).
			Advise("merge the parts that do not move into meshes"))
	}
	return !l.tooLarge
}

// countEntities leaves the inside of a nested model for when that is declared.
func countEntities(element *xmlfile.Element) (count int) {
	for _, child := range element.Children("") {
		if slices.Contains(entityTags, child.Name()) {
			count++
		}
		if child.Name() == "link" || child.Name() == "joint" {
			count += countEntities(child)
		}
	}
	return count
}
