package worldtext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/xmlfile"
)

// modelFrame is what a model's members call its own frame.
const modelFrame = "__model__"

// unpacking is a merged include of the world that is written as its members, as they have
// changed in a way that an include cannot tell. Content is the <model> of its file.
type unpacking struct{ include, content *xmlfile.Element }

func (a *assembly) findUnpackings() {
	for _, model := range a.Loaded.Models {
		content := cmp.Or(model.Include, model.Element).Parent()
		if e, present := a.unwritten[identity{model.Name, model.Element}]; a.isWrittenOut(content) || present && !a.outgrown[e] {
			continue
		}
		for _, include := range a.source.Children("include") {
			if u := (unpacking{include, content}); isMerge(include) && u.isPlain() && a.brings(include, content) {
				a.unpackings = append(a.unpackings, u)
				break
			}
		}
	}
}

// isWrittenOut reports whether an element's children are the top level of the text.
func (a *assembly) isWrittenOut(holder *xmlfile.Element) bool {
	return holder == a.source || slices.ContainsFunc(a.unpackings, func(u unpacking) bool { return u.content == holder })
}

// topLevel returns the world's children of a name, or all of them, with those that are unpacked into it.
func (a *assembly) topLevel(name string) []*xmlfile.Element {
	children := a.source.Children(name)
	for _, u := range a.unpackings {
		children = slices.Concat(children, u.content.Children(name))
	}
	return children
}

// isPlain reports whether the model's frame is where its <pose> says, and its members are all in its own file.
func (u unpacking) isPlain() bool {
	return u.include.Child("placement_frame") == nil && attr(u.content, "placement_frame") == "" &&
		!slices.ContainsFunc(u.content.Children("include"), isMerge)
}

// unpack writes the members that are left, after a frame that has the name that merging gives to the model's own.
func (a *assembly) unpack(u unpacking) {
	frame := "_merged__" + cmp.Or(u.include.Child("name").Text(), attr(u.content, "name")) + modelFrame
	var placing []string
	if pose := cmp.Or(u.include.Child("pose"), u.content.Child("pose")); pose != nil {
		placing = append(placing, a.revision.String(pose))
	}
	texts := []string{branch(`frame name="`+Escape(frame)+`"`, placing...)}
	for _, member := range slices.Concat(u.content.Children(""), u.include.Children("plugin")) {
		switch e, tag := a.kept[member], member.Name(); {
		case component.Model.Has(a.live, e):
			texts = append(texts, a.newText(e))
		case component.Joint.Has(a.live, e), tag == "frame", tag == "plugin":
			if tag == "frame" && cmp.Or(attr(member, "attached_to"), modelFrame) == modelFrame {
				a.revision.SetAttr(member, "attached_to", frame)
			}
			a.renameModelFrame(member, frame)
			a.rebase(&a.revision, member, a.Path)
			texts = append(texts, a.revision.String(member))
		}
	}
	a.revision.Replace(u.include, strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n"))
}

func (a *assembly) renameModelFrame(element *xmlfile.Element, frame string) {
	for _, child := range element.Children("") {
		for _, name := range []string{"relative_to", "expressed_in"} {
			if strings.TrimSpace(attr(child, name)) == modelFrame {
				a.revision.SetAttr(child, name, frame)
			}
		}
		a.renameModelFrame(child, frame)
	}
}
