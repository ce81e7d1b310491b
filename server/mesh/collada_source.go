package mesh

import (
	"cmp"
	"strconv"
	"strings"
)

// numbers returns the numbers in an element's text.
func (c *collada) numbers(e *element) ([]float64, error) {
	values, known := c.arrays[e]
	if known {
		return values, nil
	}
	for word := range strings.FieldsSeq(e.Text()) {
		value, err := parseNumber(word)
		if err != nil {
			return nil, faultAt(e, "in <%s>, %w", e.Name(), err)
		}
		values = append(values, value)
	}
	c.arrays[e] = values
	return values, nil
}

func (c *collada) exactNumbers(e *element, count int) ([]float64, error) {
	values, err := c.numbers(e)
	if err == nil && len(values) != count {
		err = faultAt(e, "<%s> needs %d numbers, found %d", e.Name(), count, len(values))
	}
	return values, err
}

func integers(e *element) ([]int32, error) {
	text := e.Text()
	values := make([]int32, 0, strings.Count(text, " ")+1)
	for word := range strings.FieldsSeq(text) {
		value, err := strconv.Atoi(word)
		if err != nil || value != int(int32(value)) {
			return nil, faultAt(e, "in <%s>, found %.40q, expected an index", e.Name(), word)
		}
		values = append(values, int32(value))
	}
	return values, nil
}

// smallAttr reads an attribute such as a stride or an offset.
func smallAttr(e *element, name string, fallback int) (int, error) {
	text := attr(e, name)
	value, err := strconv.ParseUint(cmp.Or(text, strconv.Itoa(fallback)), 10, 16)
	if err != nil {
		return 0, faultAt(e, "the %s of <%s> is %.40q, expected a small whole number", name, e.Name(), text)
	}
	return int(value), nil
}

// readTable reads the source of an <input>, whose rows need at least width numbers. It
// goes by the numbers that are there, and not by the counts that the file claims.
func (c *collada) readTable(input *element, width int) (table, error) {
	source, err := c.follow(input, "source", "source")
	if err != nil {
		return table{}, err
	}
	accessor := source.Child("technique_common").Child("accessor")
	stride, err := smallAttr(accessor, "stride", width)
	if err != nil {
		return table{}, err
	}
	if stride < width {
		return table{}, faultAt(accessor, "the stride of <accessor> is %d, expected at least %d", stride, width)
	}
	offset, err := strconv.ParseUint(cmp.Or(attr(accessor, "offset"), "0"), 10, 31)
	if err != nil {
		return table{}, faultAt(accessor, "the offset of <accessor> is %.40q, expected a whole number", attr(accessor, "offset"))
	}
	values, err := c.numbers(cmp.Or(source.Child("float_array"), c.find("float_array", attr(accessor, "source"), source)))
	if err != nil {
		return table{}, err
	}
	if int(offset) > len(values) {
		return table{}, faultAt(accessor, "the offset of <accessor> is %d, but its array has only %d numbers", offset, len(values))
	}
	whole := table{values[offset:], stride}
	if columns := namedColumns(accessor, stride); len(columns) >= width && (offset > 0 || columns[len(columns)-1] >= len(columns)) {
		return whole.pick(columns), nil
	}
	return whole, nil
}

// namedColumns lists the places in a row that an accessor reads: it passes over a <param> with no name.
// It is nil unless each of them is one number.
func namedColumns(accessor *element, stride int) (columns []int) {
	for i, param := range accessor.Children("param") {
		if i >= stride || strings.ContainsAny(attr(param, "type"), "234") {
			return nil
		}
		if attr(param, "name") != "" {
			columns = append(columns, i)
		}
	}
	return columns
}

// inputOf returns the first <input> of a semantic, or nil.
func inputOf(holder *element, semantic string) *element {
	for _, input := range holder.Children("input") {
		if attr(input, "semantic") == semantic {
			return input
		}
	}
	return nil
}

// needInput is like inputOf for an input that must be there.
func needInput(holder *element, semantic string) (*element, error) {
	if input := inputOf(holder, semantic); input != nil {
		return input, nil
	}
	return nil, faultAt(holder, "<%s> needs an <input> for %s", holder.Name(), semantic)
}

// tableOf reads the source of an input that must be there.
func (c *collada) tableOf(holder *element, semantic string, width int) (table, error) {
	input, err := needInput(holder, semantic)
	if err != nil {
		return table{}, err
	}
	return c.readTable(input, width)
}

// offsets returns the place of each input's index in a tuple, and the tuple's length.
func offsets(holder *element) (places map[*element]int, width int, err error) {
	places = map[*element]int{}
	for _, input := range holder.Children("input") {
		if places[input], err = smallAttr(input, "offset", 0); err != nil {
			return nil, 0, err
		}
		width = max(width, places[input]+1)
	}
	return places, width, nil
}
