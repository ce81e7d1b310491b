//go:build linux

package doctest

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// page is what can be checked of a Markdown file.
type page struct {
	// name is the path from the top of the checkout.
	name    string
	blocks  []block
	spans   []string
	links   []string
	anchors map[string]bool
}

type block struct {
	line           int
	language, text string
	// saveAs is the file that the reader is told to put the block in.
	saveAs string
}

var (
	saveThis     = regexp.MustCompile("Save this as\\s`([^`]+)`:$")
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
)

func parsePage(name string, source []byte) page {
	p := page{name: name, anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The walker has no errors.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			p.addBlock(node, string(node.Language(source)), source)
		case *ast.CodeBlock:
			p.addBlock(node, "", source)
		case *ast.CodeSpan:
			p.spans = append(p.spans, plainText(node, source))
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			p.addAnchor(plainText(node, source))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func (p *page) addBlock(node ast.Node, language string, source []byte) {
	b := block{language: language, text: string(node.Lines().Value(source))}
	if node.Lines().Len() > 0 {
		b.line = 1 + bytes.Count(source[:node.Lines().At(0).Start], []byte("\n"))
	}
	if before, ok := node.PreviousSibling().(*ast.Paragraph); ok {
		if match := saveThis.FindSubmatch(before.Lines().Value(source)); match != nil {
			b.saveAs = string(match[1])
		}
	}
	p.blocks = append(p.blocks, b)
}

// addAnchor names a heading as GitHub does.
func (p *page) addAnchor(heading string) {
	first := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := first
	for repeat := 1; p.anchors[anchor]; repeat++ {
		anchor = fmt.Sprintf("%s-%d", first, repeat)
	}
	p.anchors[anchor] = true
}

func plainText(node ast.Node, source []byte) (plain string) {
	if leaf, ok := node.(*ast.Text); ok {
		return strings.ReplaceAll(string(leaf.Segment.Value(source)), "\n", " ")
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		plain += plainText(child, source)
	}
	return plain
}
