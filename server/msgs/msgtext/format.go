package msgtext

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// maxGuessDepth is how deep unknown bytes are tried as messages.
const maxGuessDepth = 10

// JSON returns a message on one line.
func (c *Catalog) JSON(message proto.Message) ([]byte, error) {
	loose, err := protojson.MarshalOptions{Resolver: &c.types}.Marshal(message)
	if err != nil {
		return nil, err
	}
	var line bytes.Buffer
	err = json.Compact(&line, loose)
	return line.Bytes(), err
}

// Text returns a message as protobuf's C++ library prints it. Go's own
// text form differs from that, and on purpose from one build to the next.
func Text(message proto.Message) []byte {
	var p printer
	p.message(message.ProtoReflect())
	return p.Bytes()
}

type printer struct {
	bytes.Buffer
	depth int
}

func (p *printer) line(parts ...string) {
	p.WriteString(strings.Repeat("  ", p.depth))
	for _, part := range parts {
		p.WriteString(part)
	}
	p.WriteByte('\n')
}

func (p *printer) block(name string, content func()) {
	p.line(name, " {")
	p.depth++
	content()
	p.depth--
	p.line("}")
}

func (p *printer) message(m protoreflect.Message) {
	var fields []protoreflect.FieldDescriptor
	m.Range(func(field protoreflect.FieldDescriptor, _ protoreflect.Value) bool {
		fields = append(fields, field)
		return true
	})
	slices.SortFunc(fields, func(a, b protoreflect.FieldDescriptor) int { return cmp.Compare(a.Number(), b.Number()) })
	for _, field := range fields {
		switch value := m.Get(field); {
		case field.IsMap():
			p.entries(field, value.Map())
		case field.IsList():
			for i := range value.List().Len() {
				p.field(field, value.List().Get(i))
			}
		default:
			p.field(field, value)
		}
	}
	p.unknown(m.GetUnknown(), maxGuessDepth)
}

func (p *printer) entries(field protoreflect.FieldDescriptor, entries protoreflect.Map) {
	var keys []protoreflect.MapKey
	entries.Range(func(key protoreflect.MapKey, _ protoreflect.Value) bool {
		keys = append(keys, key)
		return true
	})
	slices.SortFunc(keys, func(a, b protoreflect.MapKey) int {
		switch a.Interface().(type) {
		case int32, int64:
			return cmp.Compare(a.Int(), b.Int())
		case uint32, uint64:
			return cmp.Compare(a.Uint(), b.Uint())
		}
		return cmp.Compare(a.String(), b.String())
	})
	for _, key := range keys {
		p.block(field.TextName(), func() {
			p.field(field.MapKey(), key.Value())
			p.field(field.MapValue(), entries.Get(key))
		})
	}
}

func (p *printer) field(field protoreflect.FieldDescriptor, value protoreflect.Value) {
	if field.Message() != nil {
		p.block(field.TextName(), func() { p.message(value.Message()) })
		return
	}
	p.line(field.TextName(), ": ", scalar(field, value))
}

func scalar(field protoreflect.FieldDescriptor, value protoreflect.Value) string {
	switch field.Kind() {
	case protoreflect.StringKind:
		return quote([]byte(value.String()))
	case protoreflect.BytesKind:
		return quote(value.Bytes())
	case protoreflect.DoubleKind:
		return number(value.Float(), 64, 15, 17)
	case protoreflect.FloatKind:
		return number(value.Float(), 32, 6, 9)
	case protoreflect.EnumKind:
		if named := field.Enum().Values().ByNumber(value.Enum()); named != nil {
			return string(named.Name())
		}
	}
	return value.String()
}

// number uses the short count of digits if that loses nothing.
func number(x float64, bits, short, long int) string {
	text := strconv.FormatFloat(x, 'g', short, bits)
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return strings.ToLower(strings.TrimPrefix(text, "+"))
	}
	if back, _ := strconv.ParseFloat(text, bits); back == x {
		return text
	}
	return strconv.FormatFloat(x, 'g', long, bits)
}

func quote(data []byte) string {
	const plain, escaped = "\n\r\t\"'\\", `nrt"'\`
	text := append(make([]byte, 0, len(data)+2), '"')
	for _, b := range data {
		if i := strings.IndexByte(plain, b); i >= 0 {
			text = append(text, '\\', escaped[i])
		} else if b < ' ' || b > '~' {
			text = append(text, '\\', '0'+b>>6, '0'+b>>3&7, '0'+b&7)
		} else {
			text = append(text, b)
		}
	}
	return string(append(text, '"'))
}

// unknown prints, by number, well-formed fields whose names and types are not known.
func (p *printer) unknown(data []byte, guesses int) {
	for len(data) > 0 {
		id, kind, tagLength := protowire.ConsumeTag(data)
		name, value := strconv.Itoa(int(id)), data[tagLength:]
		data = value[protowire.ConsumeFieldValue(id, kind, value):]
		switch kind {
		case protowire.VarintType:
			n, _ := protowire.ConsumeVarint(value)
			p.line(name, ": ", strconv.FormatUint(n, 10))
		case protowire.Fixed32Type:
			n, _ := protowire.ConsumeFixed32(value)
			p.line(name, fmt.Sprintf(": 0x%08x", n))
		case protowire.Fixed64Type:
			n, _ := protowire.ConsumeFixed64(value)
			p.line(name, fmt.Sprintf(": 0x%016x", n))
		case protowire.BytesType:
			content, _ := protowire.ConsumeBytes(value)
			p.guess(name, content, guesses)
		default:
			content, _ := protowire.ConsumeGroup(id, value)
			p.guess(name, content, guesses)
		}
	}
}

func (p *printer) guess(name string, content []byte, guesses int) {
	if guesses > 0 && len(content) > 0 && isMessage(content) {
		p.block(name, func() { p.unknown(content, guesses-1) })
		return
	}
	p.line(name, ": ", quote(content))
}

func isMessage(data []byte) bool {
	for len(data) > 0 {
		_, _, length := protowire.ConsumeField(data)
		if length < 0 {
			return false
		}
		data = data[length:]
	}
	return true
}
