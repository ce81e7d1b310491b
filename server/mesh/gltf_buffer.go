package mesh

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
)

// maxNumbers is how many all the accessors or arrays of a file may hold: 400 MB of them.
const maxNumbers = 50_000_000

var errTooManyNumbers = fmt.Errorf("the file has more than the limit of %d numbers", maxNumbers)

var gltfWidths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// gltfNumber is a component type.
type gltfNumber struct {
	size int
	// full is the value that stands for 1 when it is normalized.
	full float64
	read func([]byte) float64
}

var gltfNumbers = map[int]gltfNumber{
	5120: {1, math.MaxInt8, func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {1, math.MaxUint8, func(b []byte) float64 { return float64(b[0]) }},
	5122: {2, math.MaxInt16, func(b []byte) float64 { return float64(int16(binary.LittleEndian.Uint16(b))) }},
	5123: {2, math.MaxUint16, func(b []byte) float64 { return float64(binary.LittleEndian.Uint16(b)) }},
	5125: {4, math.MaxUint32, func(b []byte) float64 { return float64(binary.LittleEndian.Uint32(b)) }},
	5126: {4, 1, float32At},
}

// accessor returns the numbers of an accessor whose entries must have a width.
func (g *gltf) accessor(index, width int) (table, error) {
	a, err := entry(g.file.Accessors, index, "accessor")
	if err != nil {
		return table{}, err
	}
	if gltfWidths[a.Type] != width {
		return table{}, fmt.Errorf("accessor %d is a %.10q, expected %d numbers to an entry", index, a.Type, width)
	}
	t, known := g.tables[index]
	if !known {
		if t, err = g.readBase(a, width); err == nil && a.Sparse != nil {
			err = g.patch(t, a)
		}
		if err != nil {
			return table{}, fmt.Errorf("accessor %d: %w", index, err)
		}
		g.tables[index] = t
	}
	return t, nil
}

// readBase reads an accessor as it is before any patch. A sparse one with no view starts from zeros.
func (g *gltf) readBase(a *gltfAccessor, width int) (table, error) {
	if a.Sparse == nil || a.BufferView != nil {
		return g.readRun(a.gltfRun, a.Count, width)
	}
	if err := g.spend(int64(a.Count) * int64(width)); err != nil {
		return table{}, err
	}
	return table{make([]float64, int(a.Count)*width), width}, nil
}

// patch applies the few entries that a sparse accessor replaces.
func (g *gltf) patch(t table, a *gltfAccessor) error {
	indices, err := g.readRun(a.Sparse.Indices, a.Sparse.Count, 1)
	if err != nil {
		return err
	}
	run := a.Sparse.Values
	run.ComponentType, run.Normalized = a.ComponentType, a.Normalized
	values, err := g.readRun(run, a.Sparse.Count, t.stride)
	if err != nil {
		return err
	}
	for i, index := range indices.values {
		if !(index >= 0 && index < float64(t.rows())) {
			return fmt.Errorf("it replaces entry %g of %d", index, t.rows())
		}
		copy(t.row(int(index)), values.row(i))
	}
	return nil
}

func (g *gltf) spend(numbers int64) error {
	if numbers > int64(maxNumbers-g.numbersRead) {
		return errTooManyNumbers
	}
	g.numbersRead += int(numbers)
	return nil
}

func (g *gltf) readRun(run gltfRun, count uint32, width int) (table, error) {
	number, known := gltfNumbers[run.ComponentType]
	if !known {
		return table{}, fmt.Errorf("%d is not a component type", run.ComponentType)
	}
	if err := g.spend(int64(count) * int64(width)); err != nil {
		return table{}, err
	}
	if run.BufferView == nil || count == 0 {
		return table{}, errors.New("it has no data")
	}
	data, stride, err := g.view(*run.BufferView)
	if err != nil {
		return table{}, err
	}
	stride = max(stride, width*number.size)
	if int64(run.ByteOffset)+int64(count-1)*int64(stride)+int64(width*number.size) > int64(len(data)) {
		return table{}, errors.New("it reaches past the end of its buffer view")
	}
	values := make([]float64, int(count)*width)
	for i := range values {
		values[i] = number.read(data[int(run.ByteOffset)+i/width*stride+i%width*number.size:])
		if run.Normalized {
			values[i] = max(-1, values[i]/number.full)
		}
	}
	return table{values, width}, nil
}

func (g *gltf) view(index int) (data []byte, stride int, err error) {
	view, err := entry(g.file.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	buffer, err := entry(g.file.Buffers, view.Buffer, "buffer")
	if err != nil {
		return nil, 0, err
	}
	if data, err = g.buffer(buffer.URI); err != nil {
		return nil, 0, err
	}
	end := int64(view.ByteOffset) + int64(view.ByteLength)
	if end > int64(len(data)) {
		return nil, 0, fmt.Errorf("buffer %d is cut short: %d bytes are needed, found %d", view.Buffer, end, len(data))
	}
	return data[view.ByteOffset:end], int(view.ByteStride), nil
}

func (g *gltf) buffer(uri string) (data []byte, err error) {
	data, known := g.buffers[uri]
	switch {
	case known:
		return data, nil
	case uri == "":
		return g.binary, nil
	case strings.HasPrefix(uri, "data:"):
		_, text, _ := strings.Cut(uri, ",")
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	default:
		path := g.findAsset(uri, filepath.Dir(g.path))
		if path == "" {
			return nil, fmt.Errorf("the buffer %q is not beside the mesh", uri)
		}
		data, err = readFile(path)
	}
	if err != nil {
		return nil, err
	}
	g.buffers[uri] = data
	return data, g.spend(int64(len(data) / 16))
}
