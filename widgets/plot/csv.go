package plot

import (
	"bytes"
	"encoding/csv"
	"math"
	"strconv"

	"github.com/pergola-sim/pergola/server/csvtext"
)

// CSV returns every sample of some curves, with a row for each X. A cell is empty where its curve has no sample.
func CSV(xName string, curves []Curve) []byte {
	var text bytes.Buffer
	writer := csv.NewWriter(&text)
	row, rests := []string{csvtext.Cell(xName)}, make([][]Point, len(curves))
	for i, curve := range curves {
		row, rests[i] = append(row, csvtext.Cell(curve.Name)), curve.Series.Points()
	}
	for {
		_ = writer.Write(row) // A buffer takes everything.
		x := math.Inf(1)
		for _, rest := range rests {
			if len(rest) > 0 {
				x = min(x, rest[0].X)
			}
		}
		if math.IsInf(x, 1) {
			writer.Flush()
			return text.Bytes()
		}
		row[0] = strconv.FormatFloat(x, 'f', -1, 64)
		for i, rest := range rests {
			if row[i+1] = ""; len(rest) > 0 && rest[0].X == x {
				row[i+1], rests[i] = strconv.FormatFloat(rest[0].Y, 'g', -1, 64), rest[1:]
			}
		}
	}
}
