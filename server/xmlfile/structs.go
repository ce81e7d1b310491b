package xmlfile

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/pergola-sim/pergola/server/spatial"
)

// Decodable is a type that reads itself from the element of r, for [Reader.Decode].
type Decodable interface{ DecodeFrom(r *Reader) }

// Decode fills the exported fields of the struct that settings points to from the
// element's children. A field whose element is missing keeps its value, which is
// thus its default. The errors that it returns are also among [Reader.Problems].
//
// The field WheelRadius is read from <wheel_radius>. A tag gives another name, and options:
//
//	Radius float64 `sdf:"wheel_radius,required,positive"`
//
// The options are required, positive, nonnegative, limit (infinity is allowed) and
// attr (it is an attribute). The name "-" leaves a field out, and "." is the element's own text.
//
// A field is a string, bool, number, [time.Duration] (written in seconds),
// [spatial.Vec3], [spatial.Pose], [Decodable] or struct; a slice of those, for an
// element that repeats; or a pointer to one, which stays nil if the element is missing.
// Decode panics on any other type or option, as that is a mistake in the program.
func (r *Reader) Decode(settings any) error {
	target := reflect.ValueOf(settings)
	if target.Kind() != reflect.Pointer || target.Elem().Kind() != reflect.Struct {
		panic(fmt.Sprintf("Decode needs a pointer to a struct, not %T", settings))
	}
	before := len(*r.problems)
	r.decodeStruct(target.Elem())
	return slices.Clone((*r.problems)[before:]).Err()
}

// fieldRule is what the tag of a field asks for.
type fieldRule struct {
	name                                         string
	required, positive, nonnegative, limit, attr bool
}

func ruleOf(field reflect.StructField) fieldRule {
	words := strings.Split(field.Tag.Get("sdf"), ",")
	rule := fieldRule{name: words[0]}
	if rule.name == "" {
		rule.name = snakeCase(field.Name)
	}
	options := map[string]*bool{
		"required": &rule.required, "positive": &rule.positive, "nonnegative": &rule.nonnegative,
		"limit": &rule.limit, "attr": &rule.attr,
	}
	for _, word := range words[1:] {
		if options[word] == nil {
			panic(fmt.Sprintf("the sdf tag of %s has the unknown option %q", field.Name, word))
		}
		*options[word] = true
	}
	return rule
}

// snakeCase turns "TFTopic" into "tf_topic".
func snakeCase(name string) string {
	letters := []rune(name)
	var result []rune
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && (!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			result = append(result, '_')
		}
		result = append(result, unicode.ToLower(letter))
	}
	return string(result)
}

func (r *Reader) decodeStruct(target reflect.Value) {
	for i := range target.NumField() {
		field := target.Type().Field(i)
		if field.Anonymous && field.Type.Kind() == reflect.Struct && field.Tag == "" {
			r.decodeStruct(target.Field(i))
		} else if rule := ruleOf(field); field.IsExported() && rule.name != "-" {
			r.decodeField(target.Field(i), rule)
		}
	}
}

func (r *Reader) decodeField(target reflect.Value, rule fieldRule) {
	sources := r.sources(rule)
	if rule.required && !slices.ContainsFunc(sources, (*Reader).hasContent) {
		r.reportMissing(rule)
	}
	switch {
	case len(sources) == 0:
	case target.Kind() == reflect.Slice && !isDecodable(target):
		target.Set(reflect.MakeSlice(target.Type(), len(sources), len(sources)))
		for i, source := range sources {
			source.decodeValue(target.Index(i), rule)
		}
	default:
		sources[0].decodeValue(target, rule)
		for _, repeat := range sources[1:] {
			r.Report(repeated(repeat.element))
			repeat.skipAll()
		}
	}
}

// sources returns a reader of each element or attribute that holds a field.
func (r *Reader) sources(rule fieldRule) []*Reader {
	source := r
	switch {
	case rule.attr:
		source = r.Attr(rule.name)
	case rule.name != ".":
		return r.Children(rule.name)
	}
	if source.element == nil {
		return nil
	}
	return []*Reader{source}
}

func (r *Reader) hasContent() bool { return r.element.Text() != "" || len(r.element.all()) > 0 }

func (r *Reader) skipAll() {
	for _, child := range r.element.all() {
		r.Skip(child.Name())
	}
}

func (r *Reader) reportMissing(rule fieldRule) {
	if rule.attr {
		r.Report(r.element.Place().Errorf("<%s> needs the attribute %s", r.element.Name(), rule.name))
		return
	}
	r.Report(r.Place(rule.name).Errorf("<%s> is missing", rule.name).Advise("give <%s> a value for it", r.element.Name()))
}

func isDecodable(target reflect.Value) bool {
	return target.Addr().Type().Implements(reflect.TypeFor[Decodable]())
}

// decodeValue reads r's own element.
func (r *Reader) decodeValue(target reflect.Value, rule fieldRule) {
	switch value := target.Addr().Interface().(type) {
	case Decodable:
		value.DecodeFrom(r)
	case *spatial.Vec3:
		*value = r.Vec3("", *value)
	case *spatial.Pose:
		*value = r.Pose("", *value)
	case *time.Duration:
		const mostSeconds = float64(math.MaxInt64 / time.Second)
		if seconds, ok := r.bounded(rule, -mostSeconds, mostSeconds); ok {
			*value = time.Duration(math.Round(seconds * float64(time.Second)))
		}
	default:
		r.decodeKind(target, rule)
	}
}

func (r *Reader) decodeKind(target reflect.Value, rule fieldRule) {
	switch kind := target.Kind(); {
	case kind == reflect.Pointer:
		if target.IsNil() {
			target.Set(reflect.New(target.Type().Elem()))
		}
		r.decodeValue(target.Elem(), rule)
	case kind == reflect.Struct:
		r.decodeStruct(target)
	case kind == reflect.String:
		target.SetString(r.String("", target.String()))
	case kind == reflect.Bool:
		target.SetBool(r.Bool("", target.Bool()))
	case target.CanFloat():
		if value, ok := r.bounded(rule, math.Inf(-1), math.Inf(1)); ok {
			target.SetFloat(value)
		}
	case target.CanInt(), target.CanUint():
		r.decodeInteger(target, rule)
	default:
		panic(fmt.Sprintf("Decode cannot read <%s> into a %s", rule.name, target.Type()))
	}
}

func (r *Reader) decodeInteger(target reflect.Value, rule fieldRule) {
	const exactBits = 53
	bits := min(target.Type().Bits(), exactBits)
	least, most := -math.Ldexp(1, bits-1), math.Ldexp(1, bits-1)-1
	if target.CanUint() {
		least, most = 0, math.Ldexp(1, bits)-1
	}
	switch value, ok := r.bounded(rule, least, most); {
	case !ok:
	case value != math.Trunc(value):
		r.reportValue("a whole number")
	case target.CanInt():
		target.SetInt(int64(value))
	default:
		target.SetUint(uint64(value))
	}
}

// bounded reads a number, and reports whether there is one that obeys the rule and the bounds.
func (r *Reader) bounded(rule fieldRule, least, most float64) (float64, bool) {
	read := r.Float
	if rule.limit {
		read = r.Limit
	}
	switch value := read("", math.NaN()); {
	case math.IsNaN(value):
	case rule.positive && value <= 0:
		r.reportValue("above zero")
	case rule.nonnegative && value < 0:
		r.reportValue("zero or more")
	case value < least || value > most:
		r.reportValue(fmt.Sprintf("from %.0f to %.0f", least, most))
	default:
		return value, true
	}
	return 0, false
}

func (r *Reader) reportValue(wanted string) {
	r.Report(r.element.Place().Errorf("<%s> must be %s, found %s", r.element.Name(), wanted, quote(r.element.Text())))
}
