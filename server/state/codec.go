package state

import (
	"fmt"
	"hash/fnv"
	"iter"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/pergola-sim/pergola/server/component"
	"github.com/pergola-sim/pergola/server/ecs"
)

// codec ties one of Gazebo's components to the one of ours that holds its value.
type codec struct {
	name    string
	id      uint64
	kind    ecs.Kind
	changed func(*ecs.Delta) iter.Seq2[ecs.Entity, bool]
	// encode returns nil if the entity has no such value.
	encode func(ecs.View, ecs.Entity) []byte
	decode func(Decoder, ecs.Entity, []byte) error
	remove func(*ecs.Store, ecs.Entity)
}

// TypeID returns the number by which a state knows the component that Gazebo calls name.
func TypeID(name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte("gz_sim_components." + name))
	return hash.Sum64()
}

// field makes the codec of a part of a value, or of all of it. Decoding changes the value in place.
func field[T any](name string, c ecs.Component[T], encode func(T) []byte, decode func([]byte, *T) error) codec {
	return codec{
		name: name, id: TypeID(name), kind: c, changed: c.Changed, remove: c.Unset,
		encode: func(view ecs.View, e ecs.Entity) []byte {
			if value, ok := c.Get(view, e); ok {
				return encode(value)
			}
			return nil
		},
		decode: func(d Decoder, e ecs.Entity, data []byte) error {
			value := c.Of(d.Store, e)
			err := decode(data, &value)
			if err == nil {
				c.Set(d.Store, e, value)
			}
			return err
		},
	}
}

// marker makes the codec of a component that Gazebo writes as a dash.
func marker[T any](name string, c ecs.Component[T]) codec {
	return field(name, c, func(T) []byte { return []byte("-") }, func([]byte, *T) error { return nil })
}

// flag makes the codec of a tag that Gazebo writes as 0 or 1 on every model.
func flag(name string, tag ecs.Component[component.Tag]) codec {
	return codec{
		name: name, id: TypeID(name), kind: tag, remove: tag.Unset,
		changed: func(delta *ecs.Delta) iter.Seq2[ecs.Entity, bool] {
			return func(yield func(ecs.Entity, bool) bool) {
				component.Model.Changed(delta)(yield)
				tag.Changed(delta)(yield)
			}
		},
		encode: func(view ecs.View, e ecs.Entity) []byte { return encodeBool(tag.Has(view, e)) },
		decode: func(d Decoder, e ecs.Entity, data []byte) error {
			if string(data) == "1" {
				tag.Set(d.Store, e, component.Tag{})
			} else {
				tag.Unset(d.Store, e)
			}
			return nil
		},
	}
}

func encodeBool(value bool) []byte {
	if value {
		return []byte("1")
	}
	return []byte("0")
}

// numbers makes the codec of a value that Gazebo writes as count numbers.
func numbers[T any](name string, c ecs.Component[T], count int, get func(T) []float64, set func(*T, []float64)) codec {
	encode := func(value T) []byte {
		var text []byte
		for _, number := range get(value) {
			format := byte('g')
			if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
				format = 'f' // ids and flags are read as integers
			}
			text = append(strconv.AppendFloat(text, number+0, format, -1, 64), ' ')
		}
		return text[:len(text)-1]
	}
	return field(name, c, encode, func(data []byte, value *T) error {
		fields := strings.Fields(string(data))
		if len(fields) != count {
			return fmt.Errorf("%d numbers in place of %d", len(fields), count)
		}
		parsed := make([]float64, count)
		for i, text := range fields {
			var err error
			if parsed[i], err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(parsed[i]) || math.IsInf(parsed[i], 0) {
				return errNotFinite
			}
		}
		set(value, parsed)
		return nil
	})
}

// message makes the codec of a value that Gazebo writes as a protobuf message.
func message[T any, M proto.Message](name string, c ecs.Component[T], get func(T) M, set func(*T, M)) codec {
	encode := func(value T) []byte { return marshal(get(value)) }
	return field(name, c, encode, func(data []byte, value *T) error {
		var none M
		decoded, _ := none.ProtoReflect().New().Interface().(M)
		if err := proto.Unmarshal(data, decoded); err != nil {
			return err
		}
		if !isFinite(decoded.ProtoReflect()) {
			return errNotFinite
		}
		set(value, decoded)
		return nil
	})
}

// marshal never returns nil, which to a codec means that there is no value.
func marshal(m proto.Message) []byte {
	data, _ := proto.MarshalOptions{}.MarshalAppend([]byte{}, m) // fails only for text that is not UTF-8
	return data
}
