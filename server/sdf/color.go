package sdf

import "github.com/pergola-sim/pergola/server/xmlfile"

// ReadColor reads "red green blue" or "red green blue alpha" from a child of r.
func ReadColor(r *xmlfile.Reader, name string, fallback Color) Color {
	values := r.Floats(name)
	switch len(values) {
	case 0:
		return fallback
	case 3:
		values = append(values, 1)
	case 4:
	default:
		r.Report(r.Place(name).Errorf("<%s> needs 3 or 4 values, found %d", name, len(values)).
			Advise("write red green blue and an optional alpha"))
		return fallback
	}
	for _, value := range values {
		if value < 0 || value > 1 {
			r.Report(r.Place(name).Errorf("the values of <%s> must be from 0 to 1, found %g", name, value))
			return fallback
		}
	}
	return Color{R: values[0], G: values[1], B: values[2], A: values[3]}
}
