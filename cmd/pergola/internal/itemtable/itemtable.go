// Package itemtable writes the values of introspection items as CSV or JSON.
package itemtable

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pergola-sim/pergola/server/csvtext"
	"github.com/pergola-sim/pergola/server/msgs/classic"
)

// cell is one number, string or truth value of an item.
type cell struct {
	// path is empty for a plain item, and like ".position.x" for a part of one.
	path, text string
	json       string
}

// cells takes a value apart. A time is one cell, in seconds.
func cells(value *classic.Any) []cell {
	if t := value.GetTimeValue(); t != nil {
		seconds := formatSeconds(time.Duration(t.GetSec())*time.Second + time.Duration(t.GetNsec()))
		return []cell{{text: seconds, json: seconds}}
	}
	var all []cell
	forEachField(value.ProtoReflect(), func(field protoreflect.FieldDescriptor, held protoreflect.Value) {
		if field.Name() != "type" {
			all = appendCells(all, "", held)
		}
	})
	return all
}

func appendCells(all []cell, path string, value protoreflect.Value) []cell {
	c := cell{path: path, text: value.String(), json: value.String()}
	switch held := value.Interface().(type) {
	case protoreflect.Message:
		forEachField(held, func(field protoreflect.FieldDescriptor, part protoreflect.Value) {
			all = appendCells(all, path+"."+string(field.Name()), part)
		})
		return all
	case string:
		c.text, c.json = csvtext.Cell(held), quote(held)
	case float32, float64:
		if number := value.Float(); math.IsNaN(number) || math.IsInf(number, 0) {
			c.json = "null"
		}
	}
	return append(all, c)
}

// forEachField visits the fields that are set in the order declared, which Range does not promise.
func forEachField(message protoreflect.Message, visit func(protoreflect.FieldDescriptor, protoreflect.Value)) {
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		if field := fields.Get(i); message.Has(field) {
			visit(field, message.Get(field))
		}
	}
}

// formatSeconds is exact, where a float64 would not be.
func formatSeconds(d time.Duration) string {
	text := fmt.Sprintf("%d.%09d", d.Abs()/time.Second, d.Abs()%time.Second)
	if d < 0 {
		text = "-" + text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // Any string can be encoded.
	return string(quoted)
}

// WriteJSON writes one line: an object with a member for each cell.
func WriteJSON(out io.Writer, values *classic.Param_V) error {
	var members []string
	for _, param := range values.GetParam() {
		for _, c := range cells(param.GetValue()) {
			members = append(members, quote(param.GetName()+c.path)+": "+c.json)
		}
	}
	_, err := fmt.Fprintf(out, "{%s}\n", strings.Join(members, ", "))
	return err
}

// CSV writes a header, and then a row for each message.
type CSV struct {
	writer *csv.Writer
	items  []string
	// columns is nil until the header is written.
	columns []string
	waited  bool
}

// NewCSV returns a table whose columns are in the order of items.
func NewCSV(out io.Writer, items []string) *CSV {
	return &CSV{writer: csv.NewWriter(out), items: items}
}

// Write adds a row, with empty cells for items that have gone. It passes over a first
// message that lacks an item, as an acceleration is known only from the second step.
func (t *CSV) Write(values *classic.Param_V) (written bool, err error) {
	if t.columns == nil && !t.waited && len(values.GetParam()) < len(t.items) {
		t.waited = true
		return false, nil
	}
	params := slices.SortedFunc(slices.Values(values.GetParam()), func(a, b *classic.Param) int {
		return slices.Index(t.items, a.GetName()) - slices.Index(t.items, b.GetName())
	})
	var names []string
	texts := map[string]string{}
	for _, param := range params {
		for _, c := range cells(param.GetValue()) {
			name := csvtext.Cell(param.GetName() + c.path)
			names, texts[name] = append(names, name), c.text
		}
	}
	var rows [][]string
	if t.columns == nil {
		t.columns, rows = names, [][]string{names}
	}
	row := make([]string, len(t.columns))
	for i, column := range t.columns {
		row[i] = texts[column]
	}
	return true, t.writer.WriteAll(append(rows, row))
}
