package main

import (
	"fmt"
	"math"
	"strings"
)

// The chart's layout, in pixels.
const (
	chartWidth = 760
	barsLeft   = 210
	barsWidth  = 480
	barsTop    = 64
	rowHeight  = 28
	barHeight  = 16
)

// chart draws Pergola's lead on each line as a bar in SVG, or nothing if Gazebo has not run.
func (r *results) chart() string {
	var shown []line
	var leads []float64
	longest := 25.0
	for _, l := range lines {
		if lead := r.lead(l.trial, l.figure, pergolaName, gazeboNames...); lead > 0 && l.lead > 0 {
			shown, leads, longest = append(shown, l), append(leads, lead), max(longest, lead)
		}
	}
	if shown == nil {
		return ""
	}
	var svg strings.Builder
	write := func(format string, values ...any) { fmt.Fprintf(&svg, format+"\n", values...) }
	across := func(lead float64) float64 { return barsLeft + barsWidth*lead/longest }
	bottom := barsTop + rowHeight*len(shown)

	write(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1d2329">`, chartWidth, bottom+32)
	write(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	write(`<text x="16" y="26" font-size="16" font-weight="bold">How many times better than Gazebo's faster engine</text>`)
	write(`<text x="16" y="46" fill="#5b6570">The black mark is the target. A bar that falls short of it is orange.</text>`)
	for tick, gap := 0.0, 5*math.Ceil(longest/35); tick <= longest; tick += gap {
		write(`<path d="M%.1f %dV%d" stroke="#e1e4e8"/>`, across(tick), barsTop-6, bottom)
		write(`<text x="%.1f" y="%d" text-anchor="middle" fill="#5b6570">%g×</text>`, across(tick), bottom+18, tick)
	}
	for i, l := range shown {
		top, colour := barsTop+rowHeight*i, "#1b7f6b"
		if leads[i] < l.lead {
			colour = "#d9822b"
		}
		write(`<text x="%d" y="%d" text-anchor="end">%s</text>`, barsLeft-10, top+13, strings.ReplaceAll(l.title, "`", ""))
		write(`<rect x="%d" y="%d" width="%.1f" height="%d" fill="%s"/>`, barsLeft, top, across(leads[i])-barsLeft, barHeight, colour)
		write(`<path d="M%.1f %dv%d" stroke="#1d2329" stroke-width="2"/>`, across(l.lead), top-3, barHeight+6)
		write(`<text x="%.1f" y="%d" font-weight="bold">%s×</text>`, across(max(leads[i], l.lead))+8, top+13, digits(leads[i]))
	}
	write("</svg>")
	return svg.String()
}
