package xmlfile

import (
	"encoding/xml"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/pergola-sim/pergola/server/problem"
)

// Limits that keep a wrong file from exhausting memory or the stack.
const (
	maxBytes = 128 << 20
	maxDepth = 256
	maxAttrs = 256
	// maxNodes counts elements, attributes and comments, each of which takes some 200 bytes.
	maxNodes = 2_000_000
)

// Document is a parsed file.
type Document struct {
	tree  *etree.Document
	roots []*Element
}

// Read parses the file at path. Its error is a [problem.Problem]; if the file is
// missing, it also matches [fs.ErrNotExist].
func Read(path string) (*Document, error) {
	data, err := readFile(path)
	if err != nil {
		var pathErr *fs.PathError
		if errors.As(err, &pathErr) {
			err = pathErr.Err
		}
		return nil, readError{problem.Place{File: path}.Errorf("cannot read the file: %v", err), err}
	}
	return Parse(data, path)
}

// readError is a problem that keeps the operating system's reason.
type readError struct {
	problem problem.Problem
	cause   error
}

func (e readError) Error() string   { return e.problem.Error() }
func (e readError) Unwrap() []error { return []error{e.problem, e.cause} }

// Parse parses XML that came from the named file. Its error is a [problem.Problem].
func Parse(data []byte, file string) (*Document, error) {
	if len(data) > maxBytes {
		return nil, problem.Place{File: file}.Errorf("cannot read the file: %v", errTooLarge)
	}
	text := decode(data)
	masked, err := mask(text, file)
	if err != nil {
		return nil, err
	}
	tree := etree.NewDocument()
	tree.ReadSettings = etree.ReadSettings{
		Permissive:             true, // for a bare "&"; mask has refused the other faults
		PreserveDuplicateAttrs: true,
		PreserveCData:          strings.Contains(text, cdataStart),
	}
	if err := tree.ReadFromBytes(masked.text); err != nil {
		return nil, syntaxProblem(err, file)
	}
	return &Document{tree: tree, roots: masked.restore(&tree.Element, nil)}, nil
}

func syntaxProblem(err error, file string) problem.Problem {
	var syntax *xml.SyntaxError
	if errors.As(err, &syntax) {
		return problem.Place{File: file, Line: syntax.Line}.Errorf("invalid XML: %s", syntax.Msg)
	}
	return problem.Place{File: file}.Errorf("invalid XML: %v", err)
}

// Roots returns the outermost elements. There is at least one.
func (d *Document) Roots() []*Element { return slices.Clone(d.roots) }

// Bytes returns the document as UTF-8, with its comments and layout.
func (d *Document) Bytes() []byte { return []byte(write(d.tree.Child...)) }
