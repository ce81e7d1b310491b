// Package ogre parses the material scripts of OGRE, which Gazebo Classic's models carry.
package ogre

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxDepth = 32

// Statement is a line of words, and the block that may follow it.
type Statement struct {
	Keyword string
	Values  []string
	Line    int
	Block   []*Statement
}

var token = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?(?:\*/|$)|"[^"\n]*"|[{}\n]|[^\s{}]+`)

// Parse returns a statement whose block is the whole script. It also returns what
// came before an error, and the line of that error.
func Parse(text string) (script *Statement, line int, err error) {
	open := []*Statement{{}}
	var current *Statement
	line = 1
	for _, word := range token.FindAllString(text, -1) {
		holder := open[len(open)-1]
		switch {
		case word == "\n", strings.HasPrefix(word, "//"), strings.HasPrefix(word, "/*"):
			line, current = line+strings.Count(word, "\n"), nil
		case word == "{" && len(open) > maxDepth:
			return open[0], line, fmt.Errorf("blocks are nested more than %d deep", maxDepth)
		case word == "{" && len(holder.Block) > 0:
			open, current = append(open, holder.Block[len(holder.Block)-1]), nil
		case word == "}" && len(open) > 1:
			open, current = open[:len(open)-1], nil
		case word == "{", word == "}":
			return open[0], line, fmt.Errorf("found a stray %q", word)
		case current == nil:
			current = &Statement{Keyword: word, Line: line}
			holder.Block = append(holder.Block, current)
		default:
			current.Values = append(current.Values, strings.Trim(word, `"`))
		}
	}
	if len(open) > 1 {
		return open[0], open[len(open)-1].Line, errors.New("this block is never closed")
	}
	return open[0], 0, nil
}

// First returns the first statement of s's block that has a keyword, or nil. s may be nil.
func (s *Statement) First(keyword string) *Statement {
	if s == nil {
		return nil
	}
	if i := slices.IndexFunc(s.Block, func(inner *Statement) bool { return inner.Keyword == keyword }); i >= 0 {
		return s.Block[i]
	}
	return nil
}

// Names returns the name that a statement such as "material A : B" defines, and the
// one that it inherits from.
func (s *Statement) Names() (name, parent string) {
	name, parent, _ = strings.Cut(strings.Join(s.Values, " "), ": ")
	return strings.TrimSpace(name), parent
}
