package xmlfile

import (
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// Revision collects changes to elements, which themselves never change, and writes
// them out with the comments and layout of the rest. The zero value changes nothing.
type Revision struct {
	changes map[*etree.Element]*revised
}

type revised struct {
	replaced    bool
	replacement string
	attrs       []Attr
	dropped     []string
	added       []string
}

func (r *Revision) of(e *Element) *revised {
	if r.changes == nil {
		r.changes = map[*etree.Element]*revised{}
	}
	if r.changes[e.node] == nil {
		r.changes[e.node] = &revised{}
	}
	return r.changes[e.node]
}

// Replace writes XML in place of an element. An empty text removes the element.
func (r *Revision) Replace(e *Element, text string) {
	change := r.of(e)
	change.replaced, change.replacement = true, text
}

// Append writes XML after the last child of an element, indented as its children are.
func (r *Revision) Append(parent *Element, text string) {
	change := r.of(parent)
	change.added = append(change.added, text)
}

// SetAttr gives an element an attribute.
func (r *Revision) SetAttr(e *Element, name, value string) {
	change := r.of(e)
	change.attrs = append(change.attrs, Attr{name, value})
}

// RemoveAttr takes an attribute from an element.
func (r *Revision) RemoveAttr(e *Element, name string) {
	change := r.of(e)
	change.dropped = append(change.dropped, name)
}

// IsEmpty reports whether no change has been asked for.
func (r *Revision) IsEmpty() bool { return len(r.changes) == 0 }

// String returns an element as changed, and indented as if it stood at the margin.
func (r *Revision) String(e *Element) string {
	var out strings.Builder
	r.write(&out, e.node)
	return reindent(out.String(), indentOf(e.node), "")
}

// Document returns the whole file that holds an element, as changed.
func (r *Revision) Document(e *Element) string {
	top := e.node
	for top.Parent() != nil {
		top = top.Parent()
	}
	var out strings.Builder
	if top.Tag == "" { // the document itself
		r.writeTokens(&out, top.Child)
	} else {
		r.write(&out, top)
	}
	return out.String()
}

func (r *Revision) write(out *strings.Builder, node *etree.Element) {
	change := r.changes[node]
	if change == nil {
		change = &revised{}
	}
	if change.replaced {
		out.WriteString(reindent(change.replacement, "", indentOf(node)))
		return
	}
	tag := change.emptyTag(node)
	if len(node.Child) == 0 && len(change.added) == 0 {
		out.WriteString(tag)
		return
	}
	out.WriteString(strings.TrimSuffix(tag, "/>") + ">")
	if len(change.added) == 0 {
		r.writeTokens(out, node.Child)
	} else {
		r.writeWithMore(out, node, change.added)
	}
	out.WriteString("</" + node.Tag + ">")
}

func (c *revised) emptyTag(node *etree.Element) string {
	tag := &etree.Element{Tag: node.Tag}
	tag.Attr = slices.DeleteFunc(slices.Clone(node.Attr), func(a etree.Attr) bool { return slices.Contains(c.dropped, a.Key) })
	for _, attr := range c.attrs {
		if at := slices.IndexFunc(tag.Attr, func(a etree.Attr) bool { return a.Key == attr.Name }); at >= 0 {
			tag.Attr[at].Value = attr.Value
		} else {
			tag.Attr = append(tag.Attr, etree.Attr{Key: attr.Name, Value: attr.Value})
		}
	}
	return write(tag)
}

func (r *Revision) writeWithMore(out *strings.Builder, node *etree.Element, added []string) {
	tokens, outer := node.Child, indentOf(node)
	if len(tokens) > 0 && isSpace(tokens[len(tokens)-1]) {
		tokens = tokens[:len(tokens)-1]
	}
	r.writeTokens(out, tokens)
	inner := outer + "  "
	if children := node.ChildElements(); len(children) > 0 && len(indentOf(children[0])) > len(outer) {
		inner = indentOf(children[0])
	}
	for _, text := range added {
		out.WriteString("\n" + inner + reindent(text, "", inner))
	}
	out.WriteString("\n" + outer)
}

func (r *Revision) writeTokens(out *strings.Builder, tokens []etree.Token) {
	for i, token := range tokens {
		if node, isElement := token.(*etree.Element); isElement {
			r.write(out, node)
		} else if i+1 == len(tokens) || !isSpace(token) || !r.removes(tokens[i+1]) { // a removed element takes its line along
			out.WriteString(write(token))
		}
	}
}

func (r *Revision) removes(token etree.Token) bool {
	node, _ := token.(*etree.Element)
	change := r.changes[node]
	return change != nil && change.replaced && change.replacement == ""
}

func isSpace(token etree.Token) bool {
	text, isText := token.(*etree.CharData)
	return isText && strings.TrimSpace(text.Data) == ""
}

// indentOf returns the white space that begins the line on which an element starts.
func indentOf(node *etree.Element) string {
	for ; node.Parent() != nil; node = node.Parent() {
		for _, token := range slices.Backward(node.Parent().Child[:node.Index()]) {
			if text, isText := token.(*etree.CharData); isText && strings.Contains(text.Data, "\n") {
				line := text.Data[strings.LastIndexByte(text.Data, '\n')+1:]
				return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
			}
		}
	}
	return ""
}

// reindent moves the lines that begin with a tag. Other lines are text, which is left as it is.
func reindent(text, from, to string) string {
	if from == to || strings.Contains(text, cdataStart) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines[1:] {
		if strings.HasPrefix(strings.TrimLeft(line, " \t"), "<") {
			lines[i+1] = to + strings.TrimPrefix(line, from)
		}
	}
	return strings.Join(lines, "\n")
}
