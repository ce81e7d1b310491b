package state

import (
	"bytes"
	"errors"
	"math"
	"path/filepath"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
	"github.com/pergola-sim/pergola/server/problem"
	"github.com/pergola-sim/pergola/server/sdf"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// Meshes, textures and animations are too large to send. What is sent is the SDF
// that names them, after the path of its file and a line break, and the reader
// loads them as the server did.

// visualSource is the codec of a visual whose shape or look is more than numbers.
func visualSource() codec {
	c := marker("pergola.VisualSource", component.Geometry)
	c.remove = func(*ecs.Store, ecs.Entity) {} // A plain shape may have taken its place.
	c.encode = func(view ecs.View, e ecs.Entity) []byte {
		visual, geometry := component.Element.Of(view, e), component.Geometry.Of(view, e)
		material := visual.Child("material")
		isPlain := geometry.Mesh == nil && geometry.Heightmap == nil && material.Child("script") == nil && material.Child("pbr") == nil
		if isPlain || visual.Name() != "visual" {
			return nil
		}
		return source(visual, `<model name="m"><link name="l"><visual name="v">`+visual.Child("geometry").String()+material.String()+`</visual></link></model>`)
	}
	c.decode = func(d Decoder, e ecs.Entity, data []byte) error {
		document := d.load(data)
		if document == nil {
			return nil
		}
		if model := document.Model; model == nil || len(model.Links) != 1 || len(model.Links[0].Visuals) != 1 {
			return errors.New("it is not one visual")
		}
		visual := document.Model.Links[0].Visuals[0]
		if sent := component.Geometry.Of(d.Store, e); sent.Shape == sdf.Empty {
			// The mesh may have been resized since its source was written.
			if volume := math.Abs(sent.Scale.X * sent.Scale.Y * sent.Scale.Z); volume > 0 && volume <= math.MaxFloat64 {
				visual.Geometry.Scale = sent.Scale
			}
			component.Geometry.Set(d.Store, e, visual.Geometry)
		}
		if visual.Material != nil {
			component.Material.Set(d.Store, e, *visual.Material)
		}
		return nil
	}
	return c
}

func actorSource() codec {
	c := marker("pergola.ActorSource", component.Actor)
	c.encode = func(view ecs.View, e ecs.Entity) []byte {
		actor := component.Actor.Of(view, e)
		if actor == nil || actor.Element == nil {
			return nil
		}
		text := `<actor name="a">`
		for _, child := range actor.Element.Children("") {
			if child.Name() == "skin" || child.Name() == "animation" || child.Name() == "script" {
				text += child.String()
			}
		}
		return source(actor.Element, text+`</actor>`)
	}
	c.decode = func(d Decoder, e ecs.Entity, data []byte) error {
		actor := &sdf.Actor{}
		if document := d.load(data); document != nil && document.Actor != nil {
			actor = document.Actor
			component.Geometry.Set(d.Store, component.Find(d.Store, e, component.Visual, "skin"), actor.Skin)
		}
		component.Actor.Set(d.Store, e, actor)
		return nil
	}
	return c
}

func source(origin *xmlfile.Element, text string) []byte {
	file := origin.Place().File
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	return []byte(file + "\n<sdf version=\"1.12\">" + text + "</sdf>")
}

// load returns nil if the decoder has no loader, or the source cannot be loaded.
func (d Decoder) load(data []byte) *sdf.Document {
	if d.Loader == nil {
		return nil
	}
	file, text, _ := bytes.Cut(data, []byte("\n"))
	document, problems := d.Loader.Parse(text, string(file))
	for _, p := range problems {
		// The server has given the warnings, and the line and entity are not the file's.
		if p.Severity == problem.Error && d.Report != nil {
			d.Report(problem.Place{File: string(file)}.Warningf("something cannot be shown: %s", p.Message).Advise("%s", p.Advice))
		}
	}
	return document
}
