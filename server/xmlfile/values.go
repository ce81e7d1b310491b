package xmlfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/pergola-sim/pergola/server/spatial"
)

// String returns the text of a child.
func (r *Reader) String(name, fallback string) string {
	if text := r.find(name).Text(); text != "" {
		return text
	}
	return fallback
}

// Strings returns the text of every child of that name.
func (r *Reader) Strings(name string) []string {
	r.Skip(name)
	var texts []string
	for _, child := range r.element.Children(name) {
		texts = append(texts, child.Text())
	}
	return texts
}

// Bool reads true, false, 1 or 0, in any case.
func (r *Reader) Bool(name string, fallback bool) bool {
	element := r.find(name)
	return r.boolean(element, "", element.Text(), fallback)
}

// BoolAttr reads an attribute of r's own element as [Reader.Bool] reads a child.
func (r *Reader) BoolAttr(name string, fallback bool) bool {
	return r.boolAttr(r.element, name, fallback)
}

func (r *Reader) boolAttr(element *Element, name string, fallback bool) bool {
	text, _ := element.Attr(name)
	return r.boolean(element, name, strings.TrimSpace(text), fallback)
}

func (r *Reader) boolean(element *Element, attr, text string, fallback bool) bool {
	switch strings.ToLower(text) {
	case "":
		return fallback
	case "true", "1":
		return true
	case "false", "0":
		return false
	}
	what := strings.TrimSpace(element.Name() + " " + attr)
	r.Report(element.Place().Errorf("<%s> must be true or false, found %s", what, quote(text)))
	return fallback
}

// Float reads a finite number.
func (r *Reader) Float(name string, fallback float64) float64 {
	if values, ok := r.numbers(r.find(name), 1); ok {
		return values[0]
	}
	return fallback
}

// Limit reads a number that may be "inf" or "-inf".
func (r *Reader) Limit(name string, fallback float64) float64 {
	if value, _ := strconv.ParseFloat(r.find(name).Text(), 64); math.IsInf(value, 0) {
		return value
	}
	return r.Float(name, fallback)
}

// Int reads a whole number, in decimal or with "0x" in hexadecimal.
func (r *Reader) Int(name string, fallback int) int {
	const exact = 1 << 53
	element := r.find(name)
	values, ok := r.numbers(element, 1)
	if !ok {
		return fallback
	}
	if values[0] != math.Trunc(values[0]) || math.Abs(values[0]) > exact {
		r.Report(element.Place().Errorf("<%s> must be a whole number, found %s", element.Name(), quote(element.Text())))
		return fallback
	}
	return int(values[0])
}

// Vec3 reads three numbers.
func (r *Reader) Vec3(name string, fallback spatial.Vec3) spatial.Vec3 {
	if v, ok := r.numbers(r.find(name), 3); ok {
		return spatial.V(v[0], v[1], v[2])
	}
	return fallback
}

// Floats reads any count of finite numbers. It returns nil if one is malformed.
func (r *Reader) Floats(name string) []float64 {
	element := r.find(name)
	return r.parse(element, r.fields(element))
}

// maxValues keeps a list of numbers from taking many times the memory of its text.
const maxValues = 1_000_000

func (r *Reader) fields(element *Element) (fields []string) {
	if len(element.Text()) <= maxValues {
		return strings.Fields(element.Text())
	}
	for field := range strings.FieldsSeq(element.Text()) {
		if fields = append(fields, field); len(fields) > maxValues {
			r.Report(element.Place().Errorf("<%s> has more than the limit of %d values", element.Name(), maxValues))
			return nil
		}
	}
	return fields
}

// Pose reads "x y z roll pitch yaw". It honours the attributes degrees="true"
// and rotation_format="quat_xyzw".
func (r *Reader) Pose(name string, fallback spatial.Pose) spatial.Pose {
	element := r.find(name)
	degrees := r.boolAttr(element, "degrees", false)
	format, _ := element.Attr("rotation_format")
	format = strings.TrimSpace(format)
	count := 6
	switch {
	case format == "quat_xyzw" && degrees:
		r.Report(element.Place().Errorf(`<%s> cannot have degrees="true" with a quaternion`, element.Name()))
		return fallback
	case format == "quat_xyzw":
		count = 7
	case format != "" && format != "euler_rpy":
		r.Report(element.Place().Errorf("the rotation_format of <%s> must be euler_rpy or quat_xyzw, found %s", element.Name(), quote(format)))
		return fallback
	}
	v := r.Floats(name)
	switch {
	case len(v) == 0:
		return fallback
	case len(v) != count:
		r.Report(element.Place().Errorf("<%s> needs %d values, found %d", element.Name(), count, len(v)).
			Advise(`write x y z roll pitch yaw, or x y z qx qy qz qw with rotation_format="quat_xyzw"`))
		return fallback
	}
	return spatial.Pose{Position: spatial.V(v[0], v[1], v[2]), Rotation: rotation(v[3:], degrees)}
}

func rotation(v []float64, degrees bool) spatial.Quat {
	const degree = math.Pi / 180
	switch {
	case len(v) == 4:
		return spatial.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}.Normalized()
	case degrees:
		return spatial.RPY(float64(v[0]*degree), float64(v[1]*degree), float64(v[2]*degree))
	}
	return spatial.RPY(v[0], v[1], v[2])
}

// numbers reads count numbers. Gazebo ignores what follows them, so that is only a warning.
func (r *Reader) numbers(element *Element, count int) ([]float64, bool) {
	fields := r.fields(element)
	if len(fields) == 0 {
		return nil, false
	}
	values := r.parse(element, fields[:min(count, len(fields))])
	switch {
	case values == nil:
		return nil, false
	case len(fields) < count:
		r.Report(element.Place().Errorf("<%s> needs %d values, found %d", element.Name(), count, len(fields)))
		return nil, false
	case len(fields) > count:
		r.Report(element.Place().Warningf("<%s> has more than the %d expected: %s is ignored",
			element.Name(), count, quote(strings.Join(fields[count:], " "))))
	}
	return values, true
}

// suffixed matches a number with a unit or a C suffix, such as "2kg" or "0.5f".
var suffixed = regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)[a-zA-Z;>]+$`)

func (r *Reader) parse(element *Element, fields []string) []float64 {
	if len(fields) == 0 {
		return nil
	}
	values := make([]float64, len(fields))
	for i, field := range fields {
		value, err := parseNumber(field)
		if err != nil && i == len(fields)-1 {
			if match := suffixed.FindStringSubmatch(field); match != nil {
				r.Report(element.Place().Warningf("%s in <%s> is read as %s", quote(field), element.Name(), match[1]))
				value, err = parseNumber(match[1])
			}
		}
		if err != nil {
			r.reportNumber(element, field, err)
			return nil
		}
		values[i] = value
	}
	return values
}

func (r *Reader) reportNumber(element *Element, field string, reason error) {
	p := element.Place().Errorf("<%s> needs %v, found %s", element.Name(), reason, quote(field))
	switch {
	case strings.Contains(field, ","):
		p = p.Advise("write decimals with a point, and put only spaces between values")
	case strings.HasPrefix(field, "$"):
		p = p.Advise("expand the file with xacro first")
	}
	r.Report(p)
}

var (
	errNotNumber = errors.New("a number")
	errNotFinite = errors.New("a finite number")
)

func parseNumber(text string) (float64, error) {
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		if value, err := strconv.ParseUint(text[2:], 16, 64); err == nil {
			return float64(value), nil
		}
	}
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, errNotFinite
	case err != nil:
		return 0, errNotNumber
	}
	return value, nil
}

// quote shortens text for a message.
func quote(text string) string { return fmt.Sprintf("%.60q", text) }
