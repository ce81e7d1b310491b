package xmlfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pergola-sim/pergola/server/problem"
)

const (
	cdataStart = "<![CDATA["
	spaces     = " \t\n"
)

// masker is the pass before etree. It checks the nesting, so that a fault gets a
// line and a cause, and blanks out what etree would refuse. What it blanks is
// recorded in document order, for [masked.restore] to put back.
type masker struct {
	masked
	rest string
	line int
	open []startTag
	// sections counts those of CDATA.
	sections int
}

func mask(text, file string) (*masked, error) {
	m := masker{rest: text, line: 1}
	const usual = 8 << 20
	tags := min(strings.Count(text, "</")+strings.Count(text, "/>"), maxNodes+1)
	m.masked = masked{file: file, text: make([]byte, 0, min(len(text), usual)), tags: make([]startTag, 0, tags)}
	for m.rest != "" {
		if err := m.token(); err != nil {
			return nil, err
		}
		if len(m.tags)+len(m.attrs)+len(m.remarks)+m.sections > maxNodes {
			return nil, m.at(m.line).Errorf("the file has more than the limit of %d elements, attributes and comments", maxNodes).
				Advise("put what repeats in a file of its own, and <include> that")
		}
	}
	if len(m.open) > 0 {
		tag := m.open[len(m.open)-1]
		return nil, m.at(tag.line).Errorf("<%s> is never closed", tag.name).Advise("add </%s>", tag.name)
	}
	if len(m.tags) == 0 {
		return nil, m.at(1).Errorf("the file has no XML element")
	}
	return &m.masked, nil
}

func (m *masker) token() error {
	switch {
	case m.rest[0] != '<':
		m.characters()
		return nil
	case strings.HasPrefix(m.rest, "</"):
		return m.endTag()
	case strings.HasPrefix(m.rest, "<!--"):
		return m.remark("<!--", "-->", "comment")
	case strings.HasPrefix(m.rest, cdataStart):
		return m.cdata()
	case strings.HasPrefix(m.rest, "<?"):
		return m.remark("<?", "?>", "declaration")
	case strings.HasPrefix(m.rest, "<!"):
		return m.remark("<!", directiveEnd(m.rest), "directive")
	}
	return m.startTag()
}

// take consumes n bytes of the input and returns them.
func (m *masker) take(n int) string {
	taken := m.rest[:n]
	m.rest = m.rest[n:]
	m.line += strings.Count(taken, "\n")
	return taken
}

func (m *masker) emit(text string) { m.text = append(m.text, text...) }

func (m *masker) skipSpace() {
	n := 0
	for n < len(m.rest) && strings.IndexByte(spaces, m.rest[n]) >= 0 {
		n++
	}
	m.emit(m.take(n))
}

// accept copies prefix if the input starts with it.
func (m *masker) accept(prefix string) bool {
	if !strings.HasPrefix(m.rest, prefix) {
		return false
	}
	m.emit(m.take(len(prefix)))
	return true
}

func (m *masker) characters() {
	n := strings.IndexByte(m.rest, '<')
	if n < 0 {
		n = len(m.rest)
	}
	// etree is slow over the long lists of a mesh, and would copy them several times.
	const long = 1024
	if text := m.take(n); n > long && !strings.ContainsFunc(text, needsParser) {
		m.hide(text)
	} else {
		m.emit(strings.ReplaceAll(text, "]]>", "]]&gt;"))
	}
}

func needsParser(c rune) bool { return c == '&' || c > '~' || c < ' ' && c != '\t' && c != '\n' }

func (m *masker) cdata() error {
	n := strings.Index(m.rest, "]]>")
	if n < 0 {
		return m.at(m.line).Errorf("the CDATA section is never closed").Advise("add ]]>")
	}
	m.emit(m.take(n + len("]]>")))
	m.sections++
	return nil
}

var listEnd = regexp.MustCompile(`]\s*>`)

// directiveEnd returns what ends a directive, such as a DOCTYPE with a list inside.
func directiveEnd(text string) string {
	if i := strings.IndexAny(text, "[>"); i >= 0 && text[i] == '[' {
		return cmp.Or(listEnd.FindString(text[i:]), "]>")
	}
	return ">"
}

// remark hides a comment, declaration or directive.
func (m *masker) remark(start, end, kind string) error {
	n := strings.Index(m.rest[len(start):], end)
	if n < 0 {
		return m.at(m.line).Errorf("the %s is never closed", kind).Advise("add %s", end)
	}
	m.hide(m.take(len(start) + n + len(end)))
	return nil
}

// hide gives etree an empty comment of as many lines in place of a text.
func (m *masker) hide(text string) {
	m.remarks = append(m.remarks, text)
	m.emit("<!--" + strings.Repeat("\n", strings.Count(text, "\n")) + "-->")
}

// name consumes a name, which etree sees as "x". It is empty if none comes next.
func (m *masker) name() string {
	n := 0
	for n < len(m.rest) && isNameByte(m.rest[n], n == 0) {
		n++
	}
	m.emit("x")
	return m.take(n)
}

func isNameByte(c byte, first bool) bool {
	if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == ':' || c >= 0x80 {
		return true
	}
	return !first && ('0' <= c && c <= '9' || c == '-' || c == '.')
}

func (m *masker) startTag() error {
	m.accept("<")
	for m.rest != "" && m.rest[0] == ' ' {
		m.take(1)
	}
	tag := startTag{line: m.line, name: m.name()}
	if tag.name == "" {
		return m.at(tag.line).Errorf(`"<" is not followed by an element's name`).Advise("in text, write it as &lt;")
	}
	if len(m.open) == maxDepth {
		return m.at(tag.line).Errorf("<%s> is nested more than %d elements deep", tag.name, maxDepth)
	}
	m.tags = append(m.tags, tag)
	for firstAttr := len(m.attrs); ; {
		m.skipSpace()
		if m.accept("/>") {
			return nil
		}
		if m.accept(">") {
			m.open = append(m.open, tag)
			return nil
		}
		if err := m.attribute(tag, m.attrs[firstAttr:]); err != nil {
			return err
		}
	}
}

func (m *masker) attribute(tag startTag, earlier []string) error {
	place, name := m.at(m.line), m.name()
	switch {
	case name == "":
		return m.at(tag.line).Errorf(`the tag <%s lacks its closing ">", or has a stray character`, tag.name)
	case slices.Contains(earlier, name):
		return place.Errorf("<%s> has the attribute %s twice", tag.name, name)
	case len(earlier) == maxAttrs:
		return place.Errorf("<%s> has more than %d attributes", tag.name, maxAttrs)
	}
	m.attrs = append(m.attrs, name)
	m.skipSpace()
	hasValue := m.accept("=")
	m.skipSpace()
	if !hasValue || m.rest == "" || m.rest[0] != '"' && m.rest[0] != '\'' {
		return place.Errorf("the attribute %s of <%s> needs a value in quotes", name, tag.name).
			Advise(`write %s="...", and check the quotes before it`, name)
	}
	n := strings.IndexByte(m.rest[1:], m.rest[0])
	if n < 0 {
		return place.Errorf("the attribute %s of <%s> lacks its closing quote", name, tag.name)
	}
	m.emit(strings.ReplaceAll(m.take(n+2), "<", "&lt;"))
	return nil
}

func (m *masker) endTag() error {
	before := len(m.text)
	m.accept("</")
	place, name := m.at(m.line), m.name()
	m.skipSpace()
	if !m.accept(">") {
		return place.Errorf(`the tag </%s lacks its closing ">"`, name)
	}
	if len(m.open) == 0 && len(m.tags) > 0 && name == m.tags[0].name {
		// Gazebo overlooks a root that is closed twice. Only the line ends are kept.
		m.text = append(m.text[:before], strings.Repeat("\n", m.line-place.Line)...)
		return nil
	}
	if len(m.open) == 0 {
		return place.Errorf("</%s> closes nothing", name)
	}
	tag := m.open[len(m.open)-1]
	if tag.name != name {
		return place.Errorf("found </%s>, expected </%s> to close the element on line %d", name, tag.name, tag.line)
	}
	m.open = m.open[:len(m.open)-1]
	return nil
}

func (m *masked) at(line int) problem.Place { return problem.Place{File: m.file, Line: line} }
