package guiconfig

import (
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/xmlfile"
)

// splice returns text, which holds the elements old, with drafts in their place. Origins says which
// came from which; the others go at the end. What lies between the elements stays, but for space at the end.
func splice(text string, old []*xmlfile.Element, drafts []*xmlfile.Draft, origins map[*xmlfile.Draft]*xmlfile.Element, indent string) string {
	var out strings.Builder
	for _, element := range old {
		written := element.String()
		start := indexOutsideComments(text, written)
		if at := slices.IndexFunc(drafts, func(draft *xmlfile.Draft) bool { return origins[draft] == element }); at >= 0 {
			out.WriteString(text[:start] + rewrite(element, drafts[at], indent))
		} else {
			out.WriteString(strings.TrimRight(text[:start], " \t\r\n"))
		}
		text = text[start+len(written):]
	}
	out.WriteString(strings.TrimRight(text, " \t\r\n"))
	for _, draft := range drafts {
		if origins[draft] == nil {
			if indent == "" {
				out.WriteString("\n")
			}
			out.WriteString("\n" + indent + afresh(draft, indent))
		}
	}
	return out.String()
}

// rewrite returns the text of a draft, as near as can be to that of the element which it replaces.
func rewrite(old *xmlfile.Element, draft *xmlfile.Draft, indent string) string {
	text, children := old.String(), old.Children("")
	switch {
	case old.Equal(draft.Element()):
		return text
	case len(children) == 0 || old.Text() != draft.Text || !slices.Equal(old.Draft().Attrs, draft.Attrs):
		return afresh(draft, indent)
	}
	origins, rest := map[*xmlfile.Draft]*xmlfile.Element{}, children
	for _, child := range draft.Children {
		at := slices.IndexFunc(rest, func(element *xmlfile.Element) bool {
			key, _ := element.Attr("key")
			return element.Name() == child.Name && key == attr(child, "key")
		})
		if at < 0 {
			break // What follows a new child is new as well, so that the order holds.
		}
		origins[child], rest = rest[at], rest[at+1:]
	}
	end := strings.LastIndex(text, "</")
	return splice(text[:end], children, draft.Children, origins, indent+"  ") + "\n" + indent + text[end:]
}

// afresh indents only between tags, as a line break in a value is part of it.
func afresh(draft *xmlfile.Draft, indent string) string {
	return strings.ReplaceAll(draft.Element().String(), ">\n", ">\n"+indent)
}

// indexOutsideComments finds a part that text is known to hold, and overlooks a copy that is commented out.
func indexOutsideComments(text, part string) int {
	for from := 0; ; {
		found := strings.Index(text[from:], part)
		if found < 0 {
			return strings.Index(text, part)
		}
		opened := strings.Index(text[from:from+found], "<!--")
		if opened < 0 {
			return from + found
		}
		from += opened + max(strings.Index(text[from+opened:], "-->"), 1)
	}
}
