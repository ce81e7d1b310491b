package statelog

import (
	"errors"

	"google.golang.org/protobuf/encoding/protowire"
)

// States are read and written here without the generated types, whose maps would cost
// several times as much, and a long log has millions of states.

type operation uint8

const (
	mention operation = iota // the entity exists
	set
	unset
	remove
)

// change is one item of a state.
type change struct {
	entity, kind uint64
	data         []byte
	operation    operation
}

var errMalformed = errors.New("a state is not well formed")

// fields holds the first three fields of a message, which is all that those of a state have.
// The second is the only one that is not a number.
type fields struct {
	first, third uint64
	second       []byte
}

// readFields gives each value of the second field to visit, if that is not nil.
func readFields(data []byte, visit func([]byte) error) (f fields, err error) {
	for len(data) > 0 && err == nil {
		number, kind, size := protowire.ConsumeTag(data)
		if size < 0 {
			return f, errMalformed
		}
		switch data = data[size:]; {
		case number == 1 && kind == protowire.VarintType:
			f.first, size = protowire.ConsumeVarint(data)
		case number == 3 && kind == protowire.VarintType:
			f.third, size = protowire.ConsumeVarint(data)
		case number == 2 && kind == protowire.BytesType:
			if f.second, size = protowire.ConsumeBytes(data); size >= 0 && visit != nil {
				err = visit(f.second)
			}
		case number == 1 && kind == protowire.BytesType: // a header
			_, size = protowire.ConsumeBytes(data)
		default:
			size = -1
		}
		if size < 0 {
			return f, errMalformed
		}
		data = data[size:]
	}
	return f, err
}

// parser reads states. It keeps its room from one to the next.
type parser struct {
	changes []change
	// mapped is true of SerializedStateMap, and false of the older SerializedState.
	mapped bool
}

// parse returns changes that point into data, and last until the next call.
func (p *parser) parse(data []byte, mapped bool) ([]change, error) {
	p.changes, p.mapped = p.changes[:0], mapped
	_, err := readFields(data, p.entity)
	return p.changes, err
}

// unwrap returns the value of a map's entry.
func (p *parser) unwrap(data []byte) ([]byte, error) {
	if !p.mapped {
		return data, nil
	}
	entry, err := readFields(data, nil)
	return entry.second, err
}

func (p *parser) entity(data []byte) error {
	data, err := p.unwrap(data)
	if err != nil {
		return err
	}
	start := len(p.changes)
	p.changes = append(p.changes, change{operation: mention})
	entity, err := readFields(data, p.component)
	if entity.third != 0 {
		p.changes = append(p.changes[:start], change{operation: remove})
	}
	for i := start; i < len(p.changes); i++ {
		p.changes[i].entity = entity.first
	}
	return err
}

func (p *parser) component(data []byte) error {
	data, err := p.unwrap(data)
	if err != nil {
		return err
	}
	component, err := readFields(data, nil)
	read := change{kind: component.first, data: component.second, operation: set}
	if component.third != 0 {
		read.operation = unset
	}
	p.changes = append(p.changes, read)
	return err
}

// printer writes states as SerializedStateMap. It keeps its room from one to the next.
type printer struct{ state, entity, component, entry []byte }

// print takes changes in which each entity's are together. The result lasts until the next call.
func (p *printer) print(changes []change, oneTime bool) []byte {
	p.state = p.state[:0]
	for i, c := range changes {
		if i == 0 || changes[i-1].entity != c.entity {
			p.entity = appendNumber(p.entity[:0], 1, c.entity)
		}
		switch c.operation {
		case remove:
			p.entity = appendNumber(p.entity, 3, 1)
		case set:
			p.component = appendBytes(appendNumber(p.component[:0], 1, c.kind), 2, c.data)
			p.entity = p.appendEntry(p.entity, c.kind, p.component)
		case unset:
			p.component = appendNumber(appendNumber(p.component[:0], 1, c.kind), 3, 1)
			p.entity = p.appendEntry(p.entity, c.kind, p.component)
		}
		if i+1 == len(changes) || changes[i+1].entity != c.entity {
			p.state = p.appendEntry(p.state, c.entity, p.entity)
		}
	}
	if oneTime {
		p.state = appendNumber(p.state, 3, 1)
	}
	if len(p.state) == 0 {
		p.state = appendBytes(p.state, 1, nil) // SQLite would take no bytes for NULL
	}
	return p.state
}

func (p *printer) appendEntry(message []byte, key uint64, value []byte) []byte {
	p.entry = appendBytes(appendNumber(p.entry[:0], 1, key), 2, value)
	return appendBytes(message, 2, p.entry)
}

func appendNumber(message []byte, field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), value)
}

func appendBytes(message []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}
