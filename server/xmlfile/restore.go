package xmlfile

import (
	"strings"

	"github.com/beevik/etree"
)

type startTag struct {
	name string
	line int
}

// masked is a text that etree accepts, and what was taken out of it.
type masked struct {
	file    string
	text    []byte
	tags    []startTag
	attrs   []string
	remarks []string
}

// restore undoes the masking below node, and returns its children as Elements.
func (m *masked) restore(node *etree.Element, parent *Element) []*Element {
	var children []*Element
	var texts []string
	for i, token := range node.Child {
		if _, isComment := token.(*etree.Comment); isComment {
			node.Child[i] = remarkToken(shift(&m.remarks))
		}
		switch token := node.Child[i].(type) {
		case *etree.Element:
			children = append(children, m.restoreElement(token, parent))
		case *etree.CharData:
			if len(texts) > 0 || !token.IsWhitespace() {
				texts = append(texts, token.Data)
			}
		}
	}
	if parent != nil {
		parent.text = strings.TrimSpace(strings.Join(texts, ""))
	}
	return children
}

func (m *masked) restoreElement(node *etree.Element, parent *Element) *Element {
	tag := shift(&m.tags)
	node.Tag = tag.name
	for i := range node.Attr {
		node.Attr[i].Key = shift(&m.attrs)
	}
	element := &Element{node: node, place: m.at(tag.line), parent: parent}
	element.children = m.restore(node, element)
	return element
}

// remarkToken returns a token that is written as the given comment,
// declaration, directive or text.
func remarkToken(remark string) etree.Token {
	if remark[0] != '<' {
		return etree.NewText(remark)
	}
	remark = strings.ReplaceAll(remark, dashMask, " ")
	if inner, ok := strings.CutPrefix(remark, "<!--"); ok {
		return etree.NewComment(strings.ReplaceAll(strings.TrimSuffix(inner, "-->"), "-", dashMask))
	}
	if inner, ok := strings.CutPrefix(remark, "<?"); ok {
		return etree.NewProcInst(strings.TrimSuffix(inner, "?>"), "")
	}
	return etree.NewDirective(remark[len("<!") : len(remark)-len(">")])
}

// dashMask stands for "-" in a comment until it is written, since etree would
// write "--" as "- -". XML cannot hold this character.
const dashMask = "\x00"

func write(tokens ...etree.Token) string {
	var out strings.Builder
	for _, token := range tokens {
		token.WriteTo(&out, &etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true})
	}
	return strings.ReplaceAll(out.String(), dashMask, "-")
}

func shift[T any](queue *[]T) T {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}
