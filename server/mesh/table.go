package mesh

import "github.com/pergola-sim/pergola/server/spatial"

// table is numbers in rows: a source of COLLADA, or an accessor of glTF.
type table struct {
	values []float64
	stride int
}

func (t table) rows() int           { return len(t.values) / t.stride }
func (t table) row(i int) []float64 { return t.values[i*t.stride:][:t.stride] }

// pick returns the given columns, which are in order. The last row may end after the last of them.
func (t table) pick(columns []int) table {
	picked := table{stride: len(columns)}
	for start := 0; start+columns[len(columns)-1] < len(t.values); start += t.stride {
		for _, column := range columns {
			picked.values = append(picked.values, t.values[start+column])
		}
	}
	return picked
}

func convertRows[T any](t table, convert func([]float64) T) []T {
	rows := make([]T, t.rows())
	for i := range rows {
		rows[i] = convert(t.row(i))
	}
	return rows
}

func vector(v []float64) spatial.Vec3 { return spatial.V(v[0], v[1], v[2]) }
